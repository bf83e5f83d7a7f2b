/* Everything that one launch needs done. In order: windows change from those of the launch's
 * layouts to those of `after`, the transfers are made, and each rank runs its share. */
#ifndef ACCCLUSTER_PLAN_PLAN_H
#define ACCCLUSTER_PLAN_PLAN_H

#include "plan/ordering.h"
#include "plan/split.h"

struct transfer {
  int slot, from, to;
  struct ranges bytes;
};

struct plan {
  struct ordering ordering; /* if that is stepped, the rest of the plan is empty */
  int loop;                 /* the one that is, or would be, split */
  struct share *shares;     /* one a rank */
  bool *involved;           /* one a rank: it has a share, or something to send */
  struct verdict verdict;
  struct transfer *transfers;
  size_t transfer_count, transfer_capacity;
  int64_t transferred_bytes;
  bool changes_windows;
  int slot_count;
  struct layout **before, **after; /* one a slot */
};

/* The caller ends the result with plan_free. */
struct plan *plan_make(struct layout_pool *pool, const struct launch *launch, int rank_count,
                       enum split_mode mode);
void plan_free(struct layout_pool *pool, struct plan *plan);

/* About how many ranges the plan keeps alive. */
size_t plan_pieces(const struct plan *plan);

#endif
