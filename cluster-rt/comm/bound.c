/* A rank needs a step for each message that it receives. As a source, what it sends with k steps to
 * go can reach at most 2^(k-1) ranks, so it must share out those powers of two among its messages.
 * Each power exceeds all the smaller ones together, so giving it to the greatest need is best.
 * And over all ranks, those that have anything to send at most double in a step. */
#include "comm/steps.h"

#include "support/integers.h"
#include "support/memory.h"

#include <stdlib.h>

/* No message has 2^31 receivers, so any earlier step serves a whole one. */
enum { TELLING_STEPS = 31 };

struct need {
  int source, receivers;
};

static int compare_needs(const void *left, const void *right) {
  const struct need *a = left, *b = right;
  return a->source != b->source ? a->source - b->source : b->receivers - a->receivers;
}

/* The needs are one source's, greatest first, and there are no more of them than steps. */
static bool can_meet(const struct need *needs, int count, int steps) {
  int served = (int)smaller(count, larger(steps - TELLING_STEPS, 0));
  int64_t left[TELLING_STEPS] = {0};
  for (int i = served; i < count; i++)
    left[i - served] = needs[i].receivers;
  for (int power = (int)smaller(steps, TELLING_STEPS) - 1;; power--) {
    int greatest = 0;
    for (int i = 1; i < count - served; i++)
      if (left[i] > left[greatest])
        greatest = i;
    if (left[greatest] <= 0 || power < 0)
      return left[greatest] <= 0;
    left[greatest] -= (int64_t)1 << power;
  }
}

static int steps_to_receive(const struct pattern *pattern, int64_t senders) {
  int *received = allocate(pattern->rank_count, sizeof *received);
  int most = 0, receivers = 0, steps = 0;
  for (int i = 0; i < pattern->delivery_count; i++) {
    receivers += !received[pattern->receivers[i]];
    most = (int)larger(most, ++received[pattern->receivers[i]]);
  }
  free(received);
  for (int64_t left = pattern->delivery_count; left > 0; steps++) {
    senders = smaller(senders, receivers);
    left -= senders;
    senders *= 2;
  }
  return (int)larger(most, steps);
}

int steps_lower_bound(const struct pattern *pattern) {
  int bound = 0, sources = 0, count = pattern->message_count;
  struct need *needs = allocate(count, sizeof *needs);
  for (int i = 0; i < count; i++)
    needs[i] = (struct need){pattern->messages[i].from, pattern->messages[i].count};
  qsort(needs, count, sizeof *needs, compare_needs);
  for (int first = 0, end = 0; first < count; first = end, sources++) {
    while (end < count && needs[end].source == needs[first].source)
      end++;
    bound = (int)larger(bound, end - first);
    while (!can_meet(needs + first, end - first, bound))
      bound++;
  }
  free(needs);
  return (int)larger(bound, steps_to_receive(pattern, sources));
}
