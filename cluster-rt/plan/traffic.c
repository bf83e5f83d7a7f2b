/* A parcel with many receivers goes down a binomial tree, whose ranks are in cyclic order from its
 * source. That takes log2(n) rounds. When every rank has a parcel for all the others, the trees
 * together are Bruck's all-gather: in each round, a rank sends to one rank and receives from one.
 */
#include "plan/traffic.h"

#include "support/memory.h"

#include <stdlib.h>
#include <string.h>

enum { FEWEST_FOR_A_TREE = 3 };

static int compare_sources(const void *left, const void *right) {
  const struct listing *a = left, *b = right;
  if (a->rank != b->rank)
    return a->rank - b->rank;
  return (a->bytes.start > b->bytes.start) - (a->bytes.start < b->bytes.start);
}

/* The directory's listings, cut to `wanted`. */
static struct directory look_up(const struct directory *holders, const struct ranges *wanted) {
  struct directory found = {0};
  for (const struct range *piece = wanted->items; piece < wanted->items + wanted->count; piece++)
    for (size_t i = directory_seek(holders, piece->start);
         i < holders->count && holders->items[i].bytes.start < piece->end; i++) {
      found.items = reserve(found.items, &found.capacity, found.count + 1, sizeof *found.items);
      found.items[found.count++] = (struct listing){
          range_intersection(holders->items[i].bytes, *piece), holders->items[i].rank};
    }
  return found;
}

struct ranges transfers_fetch(struct transfers *transfers, const struct directory *holders,
                              int slot, int rank, const struct ranges *missing) {
  struct directory found = look_up(holders, missing);
  struct ranges fetched = {0};
  for (size_t i = 0; i < found.count; i++)
    ranges_append(&fetched, found.items[i].bytes);
  if (found.count)
    qsort(found.items, found.count, sizeof *found.items, compare_sources);
  for (size_t i = 0; i < found.count; i++) {
    if (!i || found.items[i].rank != found.items[i - 1].rank) {
      transfers->items = reserve(transfers->items, &transfers->capacity, transfers->count + 1,
                                 sizeof *transfers->items);
      transfers->items[transfers->count++] =
          (struct transfer){.slot = slot, .from = found.items[i].rank, .to = rank};
    }
    ranges_append(&transfers->items[transfers->count - 1].bytes, found.items[i].bytes);
  }
  free(found.items);
  return fetched;
}

static int compare_contents(const struct transfer *a, const struct transfer *b) {
  if (a->slot != b->slot || a->from != b->from)
    return a->slot != b->slot ? a->slot - b->slot : a->from - b->from;
  if (a->bytes.count != b->bytes.count)
    return a->bytes.count < b->bytes.count ? -1 : 1;
  return memcmp(a->bytes.items, b->bytes.items, a->bytes.count * sizeof *a->bytes.items);
}

static int compare_parcels(const void *left, const void *right) {
  const struct transfer *a = left, *b = right;
  int order = compare_contents(a, b);
  if (order)
    return order;
  return (a->to < a->from) != (b->to < b->from) ? b->to - a->to : a->to - b->to;
}

static int compare_rounds(const void *left, const void *right) {
  const struct transfer *a = left, *b = right;
  if (a->round != b->round)
    return a->round - b->round;
  return a->to != b->to ? a->to - b->to : a->parcel - b->parcel;
}

/* The source is at place 0 of the tree, and the receiver of group[i] at place i + 1. */
static void make_tree(struct transfer *group, size_t count) {
  for (size_t place = 1; place <= count; place++) {
    int round = 63 - __builtin_clzll(place);
    size_t parent = place - ((size_t)1 << round);
    group[place - 1].round = round;
    if (parent)
      group[place - 1].from = group[parent - 1].to;
  }
}

int transfers_route(struct transfers *transfers) {
  struct transfer *items = transfers->items;
  if (!transfers->count)
    return 0;
  qsort(items, transfers->count, sizeof *items, compare_parcels);
  int parcels = 0;
  for (size_t first = 0, end = 0; first < transfers->count; first = end, parcels++) {
    while (end < transfers->count && !compare_contents(&items[first], &items[end]))
      items[end++].parcel = parcels;
    if (end - first >= FEWEST_FOR_A_TREE)
      make_tree(items + first, end - first);
  }
  qsort(items, transfers->count, sizeof *items, compare_rounds);
  return parcels;
}

struct transfer_index transfers_index(const struct transfers *transfers, int rank_count) {
  struct transfer_index index = {allocate(rank_count + 1, sizeof *index.starts),
                                 allocate(2 * transfers->count, sizeof *index.numbers)};
  for (size_t i = 0; i < transfers->count; i++) {
    index.starts[transfers->items[i].from]++;
    index.starts[transfers->items[i].to]++;
  }
  for (int rank = 0; rank < rank_count; rank++)
    index.starts[rank + 1] += index.starts[rank];
  for (size_t i = transfers->count; i-- > 0;) {
    index.numbers[--index.starts[transfers->items[i].from]] = i;
    index.numbers[--index.starts[transfers->items[i].to]] = i;
  }
  return index;
}
