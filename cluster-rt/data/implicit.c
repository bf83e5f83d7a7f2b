#include "data/implicit.h"

#include "data/cargo.h"
#include "data/mapping.h"
#include "data/transfer.h"
#include "support/reserved.h"

/* The serial program touches the first and last bytes of `certain` through one pointer, so all
 * between belongs to one object. Nothing shows that a byte outside it exists. */
static struct range range_to_copy(const struct table *table, const struct query *query) {
  struct range none = {0};
  if (range_is_empty(query->possible) || (query->array->flags & ACC_MUST_BE_PRESENT))
    return none;
  if (!range_is_empty(query->variable))
    return table_find(table, query->variable) ? none : query->variable;
  if (!range_covers(query->certain, query->possible) || lookup_mapping(table, query))
    return none;
  const struct vacancy *vacancy = table_find_vacancy(table, query->pointer);
  bool exists = query->pointer && !reserved_may_hold(query->certain.start) &&
                host_has(query->certain.start) && host_has(query->certain.end - 1);
  return exists && (!vacancy || vacancy->may_copy) ? query->certain : none;
}

/* Arguments that overlap must share a copy. Empties the ranges that it takes. */
static struct range take_overlapping(struct range *ranges, int64_t count, struct range host) {
  for (bool grew = true; grew;) {
    grew = false;
    for (int64_t i = 0; i < count; i++)
      if (range_overlaps(ranges[i], host)) {
        host = range_hull(host, ranges[i]);
        ranges[i] = (struct range){0};
        grew = true;
      }
  }
  return host;
}

static struct mapping *copy_in(struct runtime *runtime, const struct query *query,
                               struct range host) {
  struct acc_clause clause = {.kind = ACC_COPY,
                              .name = query->array->name,
                              .base = pointer_to(query->pointer),
                              .element_bytes = range_bytes(host)};
  runtime->table.directives++;
  struct mapping *mapping = mapping_create(runtime, query->site, &clause, host);
  if (!cargo_take(runtime, mapping, true, true))
    transfer(runtime, UPLOAD, true, host.start, pointer_to(host.start), range_bytes(host));
  mapping->copied_in = true;
  return mapping;
}

int implicit_copy_in(struct runtime *runtime, const struct query *queries, int64_t count,
                     struct mapping **mappings) {
  struct range ranges[MAX_SLOTS];
  for (int64_t i = 0; i < count; i++)
    ranges[i] = range_to_copy(&runtime->table, &queries[i]);
  int made = 0;
  for (int64_t i = 0; i < count; i++)
    if (!range_is_empty(ranges[i]))
      mappings[made++] = copy_in(runtime, &queries[i], take_overlapping(ranges, count, ranges[i]));
  return made;
}

void implicit_copy_out(struct runtime *runtime, struct mapping *mapping) {
  if (mapping->block->is_written && !mapping->block->cargo.is_spent)
    transfer(runtime, DOWNLOAD, true, mapping->host.start, pointer_to(mapping->host.start),
             range_bytes(mapping->host));
  mapping_destroy(runtime, mapping);
}
