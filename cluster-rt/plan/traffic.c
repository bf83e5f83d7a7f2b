#include "plan/traffic.h"

#include "comm/cost.h"
#include "support/integers.h"
#include "support/memory.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Among fewer ranks a collective has nothing to gain. MPI-3 counts its bytes in ints. */
enum { FEWEST_FOR_A_COLLECTIVE = 4, MOST_COLLECTIVE_BYTES = 1 << 30 };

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
  return order ? order : a->to - b->to;
}

/* Sorts the transfers so that each is the delivery of its number. A parcel is a message. */
static struct pattern pattern_of(struct transfers *transfers, int rank_count) {
  struct pattern pattern = {.rank_count = rank_count};
  struct transfer *items = transfers->items;
  qsort(items, transfers->count, sizeof *items, compare_parcels);
  for (size_t i = 0; i < transfers->count; i++) {
    if (!i || compare_contents(&items[i - 1], &items[i]))
      pattern_add_message(&pattern, items[i].from, ranges_bytes(&items[i].bytes));
    pattern_add_receiver(&pattern, items[i].to);
  }
  return pattern;
}

static enum manner collective_for(const struct pattern *pattern) {
  int64_t largest = 0;
  for (int i = 0; i < pattern->message_count; i++)
    largest = larger(largest, pattern->messages[i].bytes);
  if (pattern->rank_count < FEWEST_FOR_A_COLLECTIVE)
    return MANNER_AT_ONCE;
  switch (pattern_collective(pattern)) {
  case COLLECTIVE_BROADCAST:
    return largest <= MOST_COLLECTIVE_BYTES ? MANNER_BROADCAST : MANNER_AT_ONCE;
  case COLLECTIVE_ALL_TO_ALL: /* a rank's parcels both ways lie in one area */
    return largest <= MOST_COLLECTIVE_BYTES / 2 / pattern->rank_count ? MANNER_ALL_TO_ALL
                                                                      : MANNER_AT_ONCE;
  default:
    return MANNER_AT_ONCE;
  }
}

/* Replaces the trees with a schedule if that is faster. For a halo or an all-gather no schedule
 * could be, so none is sought. The search takes about as long as one exchange could gain. */
static bool prefer_steps(const struct pattern *pattern, const struct tuning *tuning,
                         struct steps *order) {
  double to_beat = tuning->exchange == EXCHANGE_STEPS
                       ? INFINITY
                       : steps_time(pattern, order, tuning->network, NULL);
  double most_gain = to_beat - steps_least_time(pattern, tuning->network);
  if (most_gain <= 0)
    return false;
  struct steps steps = steps_search(pattern, (int64_t)fmin(most_gain, FULL_EFFORT));
  bool is_faster = steps_time(pattern, &steps, tuning->network, NULL) < to_beat;
  free(is_faster ? order->sends : steps.sends);
  if (is_faster)
    *order = steps;
  return is_faster;
}

static void put_in_order(struct transfers *transfers, const struct steps *order) {
  struct transfer *items = allocate(transfers->count, sizeof *items);
  for (size_t i = 0; i < transfers->count; i++) {
    const struct send *send = &order->sends[i];
    items[i] = transfers->items[send->delivery];
    items[i].from = send->from;
    items[i].parcel = send->message;
    items[i].round = send->step;
  }
  free(transfers->items);
  *transfers = (struct transfers){items, transfers->count, transfers->count};
}

struct routing transfers_route(struct transfers *transfers, int rank_count,
                               const struct tuning *tuning) {
  if (!transfers->count)
    return (struct routing){0};
  struct pattern pattern = pattern_of(transfers, rank_count);
  struct steps order = steps_trees(&pattern);
  struct routing routing = {pattern.message_count, MANNER_AT_ONCE};
  if (tuning->exchange == EXCHANGE_AUTO)
    routing.manner = collective_for(&pattern);
  if (routing.manner == MANNER_AT_ONCE && tuning->exchange != EXCHANGE_AT_ONCE &&
      prefer_steps(&pattern, tuning, &order))
    routing.manner = MANNER_STEPS;
  put_in_order(transfers, &order);
  free(order.sends);
  pattern_free(&pattern);
  return routing;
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
