#include "data/coverage.h"

#include "data/mapping.h"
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

/* The other sections that clauses named through the same pointer and name. If the launch's own
 * construct names some, it means no others: they may be the rest of a queue of chunks. */
static struct range with_namesakes(const struct table *table, const struct query *query,
                                   const struct mapping *mapping, struct range span) {
  struct alias alias = mapping_alias(query->pointer, query->array->name);
  if (mapping_find_alias(mapping, alias) == RECENT_ALIASES)
    return span;
  uint64_t since = mapping->named_by == table->directives ? table->directives : 0;
  int64_t own = (int64_t)table_seek(table, mapping->host.start);
  int64_t end = smaller((int64_t)table->count, own + LOOKUP_NEIGHBOURS);
  for (int64_t i = larger(0, own - LOOKUP_NEIGHBOURS); i < end; i++) {
    const struct mapping *other = table_at(table, i);
    if (other->base == query->pointer && other->named_by >= since &&
        range_overlaps(other->host, query->possible) &&
        mapping_find_alias(other, alias) < RECENT_ALIASES)
      span = range_hull(span, other->host);
  }
  return span;
}

struct coverage coverage_of(const struct table *table, const struct query *query,
                            const struct mapping *mapping) {
  struct range joined = mapping->block->references > 1
                            ? with_adjacent_rows(table, mapping, query->possible)
                            : mapping->host;
  struct coverage coverage = {joined, .is_joined = true};
  if (range_covers(joined, query->possible) || mapping->kind != MAPPING_CLAUSE)
    return coverage;
  coverage.host = with_mappings_in(table, coverage.host, query->certain);
  coverage.host =
      with_mappings_in(table, coverage.host, range_intersection(query->object, query->possible));
  coverage.host = with_namesakes(table, query, mapping, coverage.host);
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
