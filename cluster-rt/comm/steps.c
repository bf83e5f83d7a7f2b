/* Tries the methods from the most compact code to the most work, until one meets the bound. */
#include "comm/methods.h"

#include <stdlib.h>

enum { MATCHING_TRIES = 8 };

static void keep_shorter(struct steps *best, struct steps other) {
  for (int i = 0; i < other.send_count; i++)
    if (other.sends[i].step >= other.count)
      other.count = other.sends[i].step + 1;
  bool wins = other.sends && (!best->sends || other.count < best->count);
  free(wins ? best->sends : other.sends);
  if (wins)
    *best = other;
}

struct steps steps_search(const struct pattern *pattern, int64_t effort) {
  int bound = steps_lower_bound(pattern);
  struct steps trees = steps_trees(pattern), best = {0};
  keep_shorter(&best, shifts_schedule(pattern, &trees));
  if (!best.sends || best.count > bound)
    keep_shorter(&best, colouring_schedule(pattern, &trees));
  free(trees.sends);
  for (int attempt = 0; attempt < MATCHING_TRIES && best.count > bound && effort > 0; attempt++)
    keep_shorter(&best, matching_schedule(pattern, attempt, &effort));
  sends_sort(best.sends, best.send_count, BY_SENDER, pattern->rank_count);
  sends_sort(best.sends, best.send_count, BY_STEP, pattern->rank_count);
  return best;
}
