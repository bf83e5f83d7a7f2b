/* Where ranks' writes overlap but their order does not matter, each rank may write its own copy of
 * the overlap, and the copies are merged afterwards. */
#ifndef ACCCLUSTER_PLAN_MERGE_H
#define ACCCLUSTER_PLAN_MERGE_H

#include "plan/contest.h"
#include "support/blend.h"

/* The result is left on the first of the contest's ranks. */
struct merge {
  int slot;
  struct blend blend;
  struct contest contest;
  struct ranges undefined; /* those of its bytes that no rank holds before */
};

/* {0} is none. Every rank makes its own in this order, so none waits for ever. */
struct merges {
  struct merge *items;
  size_t count, capacity;
};

/* Returns whether copies of the slot can be merged, given that no two ranks' iterations depend on
 * each other. If so, adds its merges, and makes the demand read what their copies start with. */
bool merges_add(struct merges *merges, const struct launch *launch, int slot,
                const struct share *shares, const struct demand *demand);
void merges_free(struct merges *merges);

/* The bytes that go from one rank to another when the merge is made. */
static inline int64_t merge_traffic(const struct merge *merge) {
  return ranges_bytes(&merge->contest.bytes) * (merge->contest.rank_count - 1);
}

#endif
