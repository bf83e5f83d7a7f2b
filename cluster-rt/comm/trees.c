/* A message goes down a binomial tree, whose ranks are in cyclic order from its source. For n
 * ranks that takes ceil(log2 n) rounds. When every rank has a message for all the others, the trees
 * together are Bruck's all-gather: in each round, a rank sends to one rank and receives from one.
 */
#include "comm/methods.h"

#include "support/memory.h"

#include <stdlib.h>

static int compare_places(const void *left, const void *right, void *context) {
  const struct send *a = left, *b = right;
  int rank_count = *(int *)context;
  return stride_between(a->from, a->to, rank_count) - stride_between(b->from, b->to, rank_count);
}

/* The source is at place 0 of the tree, and the receiver of sends[i] at place i + 1. */
static void make_tree(struct send *sends, int count, int rank_count) {
  qsort_r(sends, count, sizeof *sends, compare_places, &rank_count);
  for (int place = 1; place <= count; place++) {
    struct send *send = &sends[place - 1];
    send->step = 31 - __builtin_clz(place);
    int parent = place - (1 << send->step);
    if (parent) {
      send->from = sends[parent - 1].to;
      send->feeder = sends[parent - 1].delivery;
    }
  }
}

struct steps steps_trees(const struct pattern *pattern) {
  int count = pattern->delivery_count, rank_count = pattern->rank_count;
  struct send *sends = allocate(count, sizeof *sends);
  for (int number = 0; number < pattern->message_count; number++) {
    const struct message *message = &pattern->messages[number];
    for (int i = message->first; i < message->first + message->count; i++)
      sends[i] = (struct send){0, number, message->from, pattern->receivers[i], i, FROM_THE_SOURCE};
    make_tree(sends + message->first, message->count, rank_count);
  }
  sends_sort(sends, count, BY_SENDER, rank_count);
  sends_sort(sends, count, BY_STRIDE, rank_count);
  sends_sort(sends, count, BY_STEP, rank_count);
  return (struct steps){sends, count, count ? sends[count - 1].step + 1 : 0, METHOD_TREES};
}
