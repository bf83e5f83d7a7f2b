#include "support/ranges.h"

#include "support/integers.h"
#include "support/memory.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

struct range range_intersection(struct range a, struct range b) {
  return (struct range){larger(a.start, b.start), smaller(a.end, b.end)};
}

bool range_overlaps(struct range a, struct range b) {
  return !range_is_empty(range_intersection(a, b));
}

bool range_covers(struct range outer, struct range inner) {
  return range_is_empty(inner) || (outer.start <= inner.start && inner.end <= outer.end);
}

struct range range_hull(struct range a, struct range b) {
  if (range_is_empty(a) || range_is_empty(b))
    return range_is_empty(a) ? b : a;
  return (struct range){smaller(a.start, b.start), larger(a.end, b.end)};
}

struct ranges ranges_of(struct range range) {
  struct ranges set = {0};
  ranges_append(&set, range);
  return set;
}

struct ranges ranges_copy(const struct ranges *set) {
  if (!set->count)
    return (struct ranges){0};
  return (struct ranges){duplicate(set->items, set->count * sizeof *set->items), set->count,
                         set->count};
}

void ranges_free(struct ranges *set) {
  free(set->items);
  *set = (struct ranges){0};
}

/* Unlike reserve, it does not clear the new room: planning makes a great many small sets. */
static void grow(struct ranges *set, size_t wanted) {
  set->capacity = larger(larger((int64_t)wanted, 2 * (int64_t)set->capacity), 4);
  set->items = reallocate(set->items, set->capacity * sizeof *set->items);
}

void ranges_reserve(struct ranges *set, size_t more) {
  if (set->count + more > set->capacity)
    grow(set, set->count + more);
}

void ranges_push(struct ranges *set, struct range range) {
  if (range_is_empty(range))
    return;
  ranges_reserve(set, 1);
  set->items[set->count++] = range;
}

void ranges_push_all(struct ranges *set, const struct ranges *other) {
  if (!other->count)
    return;
  ranges_reserve(set, other->count);
  memcpy(set->items + set->count, other->items, other->count * sizeof *other->items);
  set->count += other->count;
}

/* For `count` items with room for another. Returns how many they are then. */
static inline size_t append(struct range *items, size_t count, struct range range) {
  if (!count || items[count - 1].end < range.start) {
    items[count] = range;
    return count + 1;
  }
  assert(items[count - 1].start <= range.start);
  items[count - 1].end = larger(items[count - 1].end, range.end);
  return count;
}

void ranges_append(struct ranges *set, struct range range) {
  if (range_is_empty(range))
    return;
  ranges_reserve(set, 1);
  set->count = append(set->items, set->count, range);
}

static int compare_starts(const void *left, const void *right) {
  const struct range *a = left, *b = right;
  return (a->start > b->start) - (a->start < b->start);
}

static bool ascends(const struct ranges *set) {
  for (size_t i = 1; i < set->count; i++)
    if (set->items[i].start < set->items[i - 1].start)
      return false;
  return true;
}

void ranges_sort(struct ranges *set) {
  if (!ascends(set))
    qsort(set->items, set->count, sizeof *set->items, compare_starts);
  size_t kept = 0;
  for (size_t i = 0; i < set->count; i++)
    kept = append(set->items, kept, set->items[i]);
  set->count = kept;
}

/* The index of the first range that ends after `byte`. */
static size_t first_after(const struct ranges *set, int64_t byte) {
  size_t low = 0, high = set->count;
  while (low < high) {
    size_t middle = (low + high) / 2;
    if (set->items[middle].end <= byte)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

/* Counts the bytes in both sets, and appends them to `common` unless that is null. */
static int64_t intersect(const struct ranges *a, const struct ranges *b, struct ranges *common) {
  if (!range_overlaps(ranges_hull(a), ranges_hull(b)))
    return 0;
  int64_t bytes = 0;
  size_t i = first_after(a, b->items[0].start), j = first_after(b, a->items[0].start);
  while (i < a->count && j < b->count) {
    struct range both = range_intersection(a->items[i], b->items[j]);
    bytes += larger(0, both.end - both.start);
    if (common)
      ranges_append(common, both);
    if (a->items[i].end < b->items[j].end)
      i++;
    else
      j++;
  }
  return bytes;
}

struct ranges ranges_intersection(const struct ranges *a, const struct ranges *b) {
  struct ranges common = {0};
  intersect(a, b, &common);
  return common;
}

int64_t ranges_common_bytes(const struct ranges *a, const struct ranges *b) {
  return intersect(a, b, NULL);
}

struct ranges ranges_difference(const struct ranges *a, const struct ranges *b) {
  struct ranges rest = {0};
  size_t j = first_after(b, ranges_hull(a).start);
  for (size_t i = 0; i < a->count; i++) {
    struct range piece = a->items[i];
    for (; j < b->count && b->items[j].start < piece.end; j++) {
      ranges_append(&rest, (struct range){piece.start, b->items[j].start});
      piece.start = larger(piece.start, b->items[j].end);
      if (b->items[j].end > piece.end)
        break; /* it may cut the next piece too */
    }
    ranges_append(&rest, piece);
  }
  return rest;
}

void ranges_add(struct ranges *set, const struct ranges *other) {
  if (!set->count || !other->count) {
    ranges_push_all(set, other);
    return;
  }
  const struct range *a = set->items, *a_end = a + set->count;
  const struct range *b = other->items, *b_end = b + other->count;
  size_t count = 0, capacity = set->count + other->count;
  struct range *items = allocate_raw(capacity * sizeof *items);
  while (a < a_end || b < b_end)
    count = append(items, count, b == b_end || (a < a_end && a->start < b->start) ? *a++ : *b++);
  free(set->items);
  *set = (struct ranges){items, count, capacity};
}

void ranges_remove(struct ranges *set, const struct ranges *other) {
  if (!range_overlaps(ranges_hull(set), ranges_hull(other)))
    return;
  struct ranges rest = ranges_difference(set, other);
  ranges_free(set);
  *set = rest;
}

int64_t ranges_bytes(const struct ranges *set) {
  int64_t bytes = 0;
  for (size_t i = 0; i < set->count; i++)
    bytes += set->items[i].end - set->items[i].start;
  return bytes;
}

struct range ranges_hull(const struct ranges *set) {
  if (!set->count)
    return (struct range){0, 0};
  return (struct range){set->items[0].start, set->items[set->count - 1].end};
}

bool ranges_contain(const struct ranges *set, int64_t byte) {
  size_t i = first_after(set, byte);
  return i < set->count && set->items[i].start <= byte;
}

bool ranges_equal(const struct ranges *a, const struct ranges *b) {
  return a->count == b->count &&
         (!a->count || memcmp(a->items, b->items, a->count * sizeof *a->items) == 0);
}

uint64_t ranges_hash(uint64_t hash, const struct ranges *set) {
  for (size_t i = 0; i < set->count; i++)
    hash = hash_word(hash_word(hash, set->items[i].start), set->items[i].end);
  return hash_word(hash, set->count);
}
