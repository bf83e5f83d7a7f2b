#include "data/sections.h"

#include "data/mapping.h"
#include "data/subarray.h"
#include "support/integers.h"
#include "support/memory.h"

int clause_last_level(const struct acc_clause *clause) {
  int level = 0;
  for (int64_t i = 1; i < clause->dimension_count; i++)
    level += clause->dimensions[i].indirect != 0;
  return level;
}

struct acc_clause clause_level(const struct acc_clause *clause, int level, int64_t base) {
  struct acc_clause part = *clause;
  part.base = pointer_to(base);
  for (int64_t i = 1; i < part.dimension_count; i++) {
    if (!part.dimensions[i].indirect)
      continue;
    if (level-- == 0) {
      part.dimension_count = i;
      part.element_bytes = sizeof(void *);
    } else {
      part.dimensions += i;
      part.dimension_count -= i;
      i = 0;
    }
  }
  return part;
}

/* A sum, so that the processor works on many pointers at once. */
static uint64_t hash_pointers(const struct acc_clause *clause, int level, int last, int64_t base) {
  struct acc_clause part = clause_level(clause, level, base);
  struct range pointers = subarray_of(&part).hull;
  uint64_t hash = 0;
  for (int64_t at = pointers.start; at < pointers.end; at += sizeof(void *)) {
    int64_t row = host_pointer_at(at);
    hash += hash_word(hash_word(0, at), row);
    if (level + 1 < last)
      hash += hash_pointers(clause, level + 1, last, row);
  }
  return hash;
}

uint64_t clause_signature(const struct acc_clause *clause) {
  uint64_t hash = hash_pointers(clause, 0, clause_last_level(clause), address_of(clause->base));
  hash = hash_word(hash, clause->element_bytes);
  for (const struct acc_dimension *dimension = clause->dimensions;
       dimension < clause->dimensions + clause->dimension_count; dimension++)
    hash = hash_word(hash_word(hash_word(hash, dimension->lower), dimension->length),
                     dimension->stride);
  return hash;
}

void clause_fail(struct runtime *runtime, const struct acc_site *site,
                 const struct acc_clause *clause, const char *problem) {
  char description[DESCRIPTION_BYTES];
  subarray_describe(clause, description);
  report_error(site, "%s %s", description, problem);
  runtime_abort(runtime);
}

void clause_check(struct runtime *runtime, const struct acc_site *site,
                  const struct acc_clause *clause) {
  for (int level = 0; level <= clause_last_level(clause); level++) {
    struct acc_clause part = clause_level(clause, level, address_of(clause->base));
    struct subarray subarray = subarray_of(&part);
    if (subarray.state == SUBARRAY_NEGATIVE)
      clause_fail(runtime, site, clause, "has a negative length; a subarray is [start:length]");
    if (subarray.state == SUBARRAY_TOO_LARGE)
      clause_fail(runtime, site, clause, "is larger than any memory; check its start and length");
    if (subarray.state == SUBARRAY_GAPPED && clause->kind != ACC_UPDATE_SELF &&
        clause->kind != ACC_UPDATE_DEVICE)
      clause_fail(
          runtime, site, clause,
          "is not contiguous, which only 'update' allows; name all of its inner dimensions");
  }
}

static void append(struct sections *sections, struct section section) {
  sections->items =
      reserve(sections->items, &sections->capacity, sections->count + 1, sizeof *sections->items);
  sections->items[sections->count++] = section;
}

static void add_row(struct sections *sections, struct section section) {
  struct acc_clause part = clause_level(section.clause, section.level, section.base);
  struct subarray subarray = subarray_of(&part);
  section.has_pointers = section.level < clause_last_level(section.clause);
  section.host = subarray.hull;
  if (subarray.state != SUBARRAY_GAPPED) {
    append(sections, section);
    return;
  }
  bool exact = true;
  struct ranges pieces = box_ranges(subarray.box, subarray.hull, INT64_MAX, &exact);
  for (size_t i = 0; i < pieces.count; i++) {
    section.host = pieces.items[i];
    append(sections, section);
  }
  ranges_free(&pieces);
}

void sections_add(struct sections *sections, const struct acc_clause *clause, int last_level) {
  size_t next = sections->count;
  add_row(sections, (struct section){.clause = clause,
                                     .base = address_of(clause->base),
                                     .pointer = address_of(clause->pointer)});
  for (; next < sections->count && sections->items[next].level < last_level; next++) {
    struct section above = sections->items[next];
    for (int64_t at = above.host.start; at < above.host.end; at += sizeof(void *))
      add_row(sections, (struct section){.clause = clause,
                                         .base = host_pointer_at(at),
                                         .pointer = at,
                                         .level = above.level + 1});
  }
}

bool section_is_present(struct runtime *runtime, const struct acc_site *site,
                        const struct section *section) {
  const struct mapping *mapping = table_find(&runtime->table, section->host);
  if (mapping && !range_covers(mapping->host, section->host) &&
      !table_covers(&runtime->table, section->host)) {
    char description[DESCRIPTION_BYTES];
    subarray_describe(section->clause, description);
    mapping_fail_partly(runtime, site, description, mapping, "narrow this one");
  }
  return mapping;
}
