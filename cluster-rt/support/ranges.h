/* Sets of bytes, as sorted ranges. Built for one range (a block of rows) up to some tens of
 * thousands (a block of columns): every operation is one pass over its operands. */
#ifndef ACCCLUSTER_SUPPORT_RANGES_H
#define ACCCLUSTER_SUPPORT_RANGES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct range {
  int64_t start, end; /* end is excluded */
};

/* The ranges are not empty, ascend, and do not touch. {0} is the empty set. */
struct ranges {
  struct range *items;
  size_t count, capacity;
};

static inline bool range_is_empty(struct range range) { return range.start >= range.end; }
static inline int64_t range_bytes(struct range range) { return range.end - range.start; }
bool range_overlaps(struct range a, struct range b);
bool range_covers(struct range outer, struct range inner);
struct range range_intersection(struct range a, struct range b);
struct range range_hull(struct range a, struct range b);

static inline struct range range_shifted(struct range range, int64_t by) {
  return (struct range){range.start + by, range.end + by};
}

/* The caller owns each returned set, and ends it with ranges_free, which leaves it empty. */
struct ranges ranges_of(struct range range);
struct ranges ranges_copy(const struct ranges *set);
struct ranges ranges_intersection(const struct ranges *a, const struct ranges *b);
struct ranges ranges_difference(const struct ranges *a, const struct ranges *b);
void ranges_free(struct ranges *set);

/* Makes room for that many more ranges. */
void ranges_reserve(struct ranges *set, size_t more);

/* `range` must not start before the set's last range does. */
void ranges_append(struct ranges *set, struct range range);
/* Adds ranges in any order. The set is invalid until ranges_sort. */
void ranges_push(struct ranges *set, struct range range);
void ranges_push_all(struct ranges *set, const struct ranges *other);
void ranges_sort(struct ranges *set);

void ranges_add(struct ranges *set, const struct ranges *other);
void ranges_remove(struct ranges *set, const struct ranges *other);

int64_t ranges_bytes(const struct ranges *set);
int64_t ranges_common_bytes(const struct ranges *a, const struct ranges *b);
struct range ranges_hull(const struct ranges *set);
bool ranges_contain(const struct ranges *set, int64_t byte);
bool ranges_equal(const struct ranges *a, const struct ranges *b);
uint64_t ranges_hash(uint64_t hash, const struct ranges *set);

#endif
