#include "data/coverage.h"

#include "support/integers.h"

static const struct mapping *continuation(const struct table *table, const struct mapping *mapping,
                                          int64_t address) {
  const struct mapping *other = table_find(table, bytes_at(address, 1));
  return other && mappings_lie_as_on_host(mapping, other) ? other : NULL;
}

/* Adjacent rows may also be used as one flat array. */
static struct range with_adjacent_rows(const struct table *table, const struct mapping *mapping,
                                       struct range wanted) {
  struct range span = mapping->host;
  const struct mapping *other = NULL;
  while (span.start > wanted.start && (other = continuation(table, mapping, span.start - 1)))
    span.start = other->host.start;
  while (span.end < wanted.end && (other = continuation(table, mapping, span.end)))
    span.end = other->host.end;
  return span;
}

static struct range with_mappings_in(const struct table *table, struct range span,
                                     struct range range) {
  if (!range_covers(span, range))
    FOR_EACH_MAPPING(mapping, table, range) { span = range_hull(span, mapping->host); }
  return span;
}

/* Indices may count from 1, and lead to a small record. */
enum { NEAR_BYTES = 64 };

/* For u[1][index[i]], the mapping that a clause made from u[1]. */
static const struct mapping *based_near(const struct table *table, int64_t origin) {
  const struct mapping *best = NULL;
  FOR_EACH_MAPPING(mapping, table, bytes_at(origin, NEAR_BYTES)) {
    if (magnitude(mapping->base - origin) < NEAR_BYTES &&
        (!best || range_bytes(mapping->host) > range_bytes(best->host)))
      best = mapping;
  }
  return best;
}

/* A condition or an index may keep an access far short of its hull, which then runs on into other
 * arrays. So it counts only if it starts elsewhere. */
static struct range with_swept(const struct table *table, const struct query *query,
                               struct range span) {
  FOR_EACH_SWEEP (sweep, query) {
    int64_t origin = query->pointer + sweep->origin;
    if (!sweep->has_origin ||
        range_overlaps(span, bytes_at(origin, sweep->is_exact ? 1 : NEAR_BYTES)))
      continue;
    const struct mapping *own =
        sweep->is_exact ? lookup_holder(table, range_shifted(sweep->hull, query->pointer))
                        : based_near(table, origin);
    span = own ? range_hull(span, own->host) : span;
  }
  return span;
}

/* The other sections that clauses made through the same pointer. If the launch's own construct
 * names some, it means no others: they may be the rest of a queue of chunks. */
static struct range with_siblings(const struct table *table, const struct query *query,
                                  const struct mapping *mapping, struct range span) {
  uint64_t since = mapping->named_by == table->directives ? table->directives : 0;
  int64_t own = (int64_t)table_seek(table, mapping->host.start);
  int64_t end = smaller((int64_t)table->count, own + LOOKUP_NEIGHBOURS);
  for (int64_t i = larger(0, own - LOOKUP_NEIGHBOURS); i < end; i++) {
    const struct mapping *other = table_at(table, i);
    if (other->base == query->pointer && other->named_by >= since &&
        range_overlaps(other->host, query->possible))
      span = range_hull(span, other->host);
  }
  return span;
}

/* In an array of structures, the one that holds the mapping. */
static struct range object_round(const struct query *query, const struct mapping *mapping) {
  int64_t bytes = range_bytes(query->object);
  if (!bytes || !(query->array->flags & ACC_TO_STRUCTURE))
    return query->object;
  return range_shifted(query->object,
                       divide_down(mapping->host.start - query->pointer, bytes) * bytes);
}

struct coverage coverage_of(const struct table *table, const struct query *query,
                            const struct mapping *mapping) {
  struct range joined = mapping->block->references > 1
                            ? with_adjacent_rows(table, mapping, query->possible)
                            : mapping->host;
  struct coverage coverage = {joined, joined, .is_joined = true};
  if (range_covers(joined, query->possible) || mapping->kind != MAPPING_CLAUSE)
    return coverage;
  coverage.host = with_mappings_in(table, coverage.host, query->certain);
  coverage.host = with_mappings_in(
      table, coverage.host, range_intersection(object_round(query, mapping), query->possible));
  if (range_is_empty(query->variable))
    coverage.host = with_siblings(table, query, mapping, with_swept(table, query, coverage.host));
  if (range_covers(joined, coverage.host))
    return coverage;
  int64_t end = coverage.host.start;
  FOR_EACH_MAPPING(other, table, coverage.host) {
    coverage.has_gaps |= other->host.start > end;
    coverage.is_joined &= mappings_lie_as_on_host(mapping, other);
    end = other->host.end;
  }
  return coverage;
}
