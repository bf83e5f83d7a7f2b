/* Where ranks' writes overlap but their order does not matter, each rank may write its own copy,
 * and the copies are merged afterwards. */
#ifndef ACCCLUSTER_PLAN_MERGE_H
#define ACCCLUSTER_PLAN_MERGE_H

#include "plan/launch.h"
#include "support/blend.h"

/* The ranks that have a share all take part. The result is left on the one that has the first. */
struct merge {
  int slot;
  struct blend blend;
  struct ranges bytes;     /* what any rank may write */
  struct ranges undefined; /* those of them that no rank holds before */
};

/* How copies of `written`, bytes of the slot, can be merged, if at all. `is_independent` says that
 * no two ranks' iterations depend on each other. */
struct blend merge_method(const struct launch *launch, int slot, const struct ranges *written,
                          bool is_independent);

#endif
