#include "data/mapping.h"

#include "data/itinerary.h"
#include "data/observer.h"
#include "data/subarray.h"
#include "support/integers.h"
#include "support/memory.h"

#include "support/reserved.h"
#include <string.h>

struct mapping *mapping_create_in(struct runtime *runtime, const struct acc_site *site,
                                  const char *description, struct range host, struct block *block,
                                  int64_t offset) {
  struct mapping *mapping = table_insert(&runtime->table, host);
  mapping->block = block;
  mapping->offset = offset;
  mapping->base = host.start;
  mapping->made_by = mapping->named_by = runtime->table.directives;
  mapping->site = *site;
  mapping->description = duplicate_text(description);
  block->references++;
  observe_creation(mapping);
  return mapping;
}

struct mapping *mapping_create(struct runtime *runtime, const struct acc_site *site,
                               const struct acc_clause *clause, struct range host) {
  char description[DESCRIPTION_BYTES];
  subarray_describe(clause, description);
  struct block *block = block_create(runtime, site, description,
                                     subarray_deal(clause, host, runtime->planner.rank_count));
  itinerary_shape(block->number, clause);
  struct mapping *mapping = mapping_create_in(runtime, site, description, host, block, 0);
  mapping->base = address_of(clause->base);
  block_release(runtime, block);
  return mapping;
}

struct alias mapping_alias(int64_t base, const char *name) {
  struct alias alias = {base, 0};
  for (; *name; name++)
    alias.name = hash_word(alias.name, *name);
  return alias;
}

int mapping_find_alias(const struct mapping *mapping, struct alias alias) {
  int place = 0;
  while (place < RECENT_ALIASES && memcmp(&mapping->aliases[place], &alias, sizeof alias) != 0)
    place++;
  return place;
}

void mapping_add_alias(struct mapping *mapping, struct alias alias) {
  int64_t newer = smaller(mapping_find_alias(mapping, alias), RECENT_ALIASES - 1);
  memmove(mapping->aliases + 1, mapping->aliases, newer * sizeof alias);
  mapping->aliases[0] = alias;
}

static void drop_attachments(const struct mapping *mapping) {
  struct block *block = mapping->block;
  int64_t end = mapping_offset(mapping, mapping->host.end);
  for (size_t i = block_seek_attachment(block, mapping->offset);
       i < block->attachment_count && block->attachments[i].offset < end; i++)
    block->attachments[i].count = 0;
}

void mapping_destroy(struct runtime *runtime, struct mapping *mapping) {
  observe_release(mapping);
  if (mapping->kind == MAPPING_CLAUSE && mapping->twin)
    mapping_destroy(runtime, table_find(&runtime->table, bytes_at(mapping->twin, 1)));
  if (mapping_is_on_host(mapping))
    drop_attachments(mapping);
  else
    reserved_free(mapping->host);
  block_release(runtime, mapping->block);
  table_remove(&runtime->table, mapping);
  /* The program is likely to free the memory next. */
  runtime->must_settle = true;
}

void mapping_fail_partly(struct runtime *runtime, const struct acc_site *site,
                         const char *description, const struct mapping *mapping,
                         const char *remedy) {
  report_error(site, "%s is only partly on the device", description);
  report_note(&mapping->site, "%s was %s here; widen that %s or %s", mapping->description,
              mapping->copied_in ? "copied in" : "created", mapping->site.line ? "clause" : "call",
              remedy);
  runtime_abort(runtime);
}
