/* A pointer alone does not identify a mapping: with a[1:n] it lies outside, and may lie inside a
 * neighbour's. So the bytes that the kernel touches decide, and the pointer breaks ties. */
#include "data/lookup.h"

#include "data/coverage.h"
#include "data/gather.h"
#include "data/mapping.h"
#include "data/subarray.h"
#include "support/integers.h"

#include <inttypes.h>

/* How strongly the pointer suggests the mapping; 0 for not at all. */
static int kinship(const struct mapping *mapping, const struct query *query) {
  bool is_base = mapping->base == query->pointer;
  for (int i = 0; i < RECENT_ALIASES; i++)
    is_base |= query->pointer && mapping->aliases[i].base == query->pointer;
  if (is_base)
    return 2;
  return (mapping->host.start <= query->pointer && query->pointer < mapping->host.end) ||
         range_overlaps(mapping->host, query->object);
}

/* One directive may name two parts of an array through equal pointers, which only their names tell
 * apart. */
static bool is_named_later(const struct mapping *mapping, const struct mapping *other,
                           const struct query *query) {
  if (mapping->named_by != other->named_by || !query->array)
    return mapping->named_by > other->named_by;
  struct alias alias = mapping_alias(query->pointer, query->array->name);
  return mapping_find_alias(mapping, alias) < mapping_find_alias(other, alias);
}

/* Of the mappings that overlap `where`, the closest kin, and of those the one named last. Kin lie
 * near the pointer, so the search need not grow with the table. */
static struct mapping *closest_kin(const struct table *table, const struct query *query,
                                   struct range where) {
  struct mapping *best = NULL;
  int best_kinship = 0;
  int64_t nearest =
      (int64_t)table_seek(table, larger(where.start, smaller(query->pointer, where.end)));
  int64_t end = smaller((int64_t)table->count, nearest + LOOKUP_NEIGHBOURS);
  for (int64_t i = larger((int64_t)table_seek(table, where.start), nearest - LOOKUP_NEIGHBOURS);
       i < end && table_at(table, i)->host.start < where.end; i++) {
    struct mapping *mapping = table_at(table, i);
    int own = kinship(mapping, query);
    if (own > best_kinship ||
        (best && own == best_kinship && is_named_later(mapping, best, query))) {
      best = mapping;
      best_kinship = own;
    }
  }
  return best;
}

struct mapping *lookup_holder(const struct table *table, struct range reach) {
  int64_t middle = reach.start + (reach.end - reach.start) / 2;
  struct mapping *mapping = table_find(table, (struct range){middle, middle + 1});
  if (!mapping)
    return NULL;
  struct range common = range_intersection(mapping->host, reach);
  return common.end - common.start >= (reach.end - reach.start) / 2 ? mapping : NULL;
}

struct mapping *lookup_mapping(const struct table *table, const struct query *query) {
  struct mapping *mapping = NULL;
  if (!range_is_empty(query->certain)) {
    mapping = closest_kin(table, query, query->certain);
    if (!mapping)
      mapping = table_find(table, query->certain);
  } else {
    mapping = closest_kin(table, query, query->possible);
    /* A pointer moved off its array, as a - 1 is, still has most of its reach in the mapping. */
    if (!mapping && range_is_empty(query->variable))
      mapping = lookup_holder(table, query->possible);
  }
  /* A mapping of the same array that the launch misses: a guard may keep it from being used. */
  return mapping ? mapping : closest_kin(table, query, (struct range){INT64_MIN, INT64_MAX});
}

static bool is_one_structure(const struct query *query) {
  return (query->array->flags & (ACC_STRUCTURE | ACC_TO_STRUCTURE)) &&
         range_covers(query->object, query->certain);
}

static void describe(const struct query *query, char description[DESCRIPTION_BYTES]) {
  int64_t element = larger(1, query->array->element_bytes);
  int64_t first = divide_down(query->certain.start - query->pointer, element);
  int64_t end = divide_up(query->certain.end - query->pointer, element);
  if (range_is_empty(query->certain) || is_one_structure(query))
    snprintf(description, DESCRIPTION_BYTES, "'%s'", query->array->name);
  else
    snprintf(description, DESCRIPTION_BYTES, "'%s[%" PRId64 ":%" PRId64 "]'", query->array->name,
             first, end - first);
}

static _Noreturn void fail_absent(struct runtime *runtime, const struct query *query) {
  char description[DESCRIPTION_BYTES];
  describe(query, description);
  if (query->array->flags & ACC_TARGET)
    report_error(query->site,
                 "%s leads to nothing on the device; name the pointer's subarray in a data clause "
                 "too, as in copy(s, s.p[0:n])",
                 description);
  else
    report_error(
        query->site,
        "%s is not on the device; name it in a data clause, such as copy(%s[0:n]), here or "
        "on an enclosing data region",
        description, query->array->name);
  runtime_abort(runtime);
}

/* A null pointer or a zero-length subarray is no error as long as a guard may protect it. Nor is a
 * structure's pointer to what the program does not need on the device. */
static bool may_be_absent(const struct table *table, const struct query *query) {
  bool is_optional = ((query->array->flags & ACC_TARGET) && !query->unguarded) ||
                     (query->array->flags & ACC_ONLY_MESSAGES);
  return range_is_empty(query->certain) &&
         (!query->pointer || is_optional || table_find_vacancy(table, query->pointer));
}

static _Noreturn void fail_partly(struct runtime *runtime, const struct query *query,
                                  const struct mapping *mapping) {
  char description[DESCRIPTION_BYTES];
  describe(query, description);
  mapping_fail_partly(runtime, query->site, description, mapping,
                      is_one_structure(query) ? "name each member that this loop uses"
                                              : "narrow this loop");
}

/* A member that no clause names is a mistake even if a condition might keep the kernel off it. */
static bool touches_absent_part(const struct table *table, const struct query *query) {
  bool is_structure = query->array->flags & (ACC_STRUCTURE | ACC_TO_STRUCTURE);
  FOR_EACH_SWEEP (sweep, query) {
    struct range hull = range_shifted(sweep->hull, query->pointer);
    if (sweep->is_certain ? !table_find(table, bytes_at(hull.start, 1)) ||
                                !table_find(table, bytes_at(hull.end - 1, 1))
                          : is_structure && sweep->is_exact && range_covers(query->object, hull) &&
                                !table_find(table, hull))
      return true;
  }
  return false;
}

bool lookup_place(struct runtime *runtime, const struct query *query, struct place *place) {
  const struct table *table = &runtime->table;
  *place = (struct place){0};
  if (range_is_empty(query->possible))
    return true;
  const struct mapping *mapping = lookup_mapping(table, query);
  if (!mapping && may_be_absent(table, query))
    return true;
  if (!mapping)
    fail_absent(runtime, query);
  struct coverage coverage = coverage_of(table, query, mapping);
  if (!coverage.is_joined && gather_span(runtime, query->site, query->array->name, coverage.host))
    return false;
  /* What cannot be joined may only have looked like a part. */
  struct range host = coverage.is_joined ? coverage.host : coverage.alone;
  if (!range_covers(host, query->certain) ||
      ((coverage.has_gaps || !range_covers(host, query->possible)) &&
       touches_absent_part(table, query)))
    fail_partly(runtime, query, mapping);
  *place = (struct place){mapping->block, mapping_offset(mapping, query->pointer),
                          bytes_at(mapping_offset(mapping, host.start), range_bytes(host)), false};
  return true;
}
