/* Everything that one launch needs done. In order: windows change from those of the launch's
 * layouts to those of `after`; the transfers are made while each rank runs its interior; each runs
 * the rest of its share; and copies are merged. */
#ifndef ACCCLUSTER_PLAN_PLAN_H
#define ACCCLUSTER_PLAN_PLAN_H

#include "plan/split.h"
#include "plan/traffic.h"

struct plan {
  struct ordering ordering; /* if that is stepped, the rest of the plan is empty */
  int loop;                 /* the one that is, or would be, split */
  struct share *shares;     /* one a rank */
  struct share *interiors;  /* one a rank: a part of its share that awaits no transfer, or none */
  bool *involved;           /* one a rank: it has a share, or something to send */
  struct verdict verdict;
  double work;                /* the launch's memory accesses, roughly */
  struct transfer *transfers; /* by round */
  size_t transfer_count;
  struct transfer_index index;
  int parcel_count;
  enum manner manner;
  struct merges merges;
  int64_t transferred_bytes; /* without the partial results that are reduced */
  bool changes_windows;
  int slot_count;
  struct layout **before, **after; /* one a slot */
  int64_t *window_rows;
};

/* For each slot, the row of its pitched window that the bulk of a rank's share stays in, or -1.
 * The bulk is its interior if it has one. Such a window costs that piece no arithmetic. */
static inline int64_t *plan_window_rows(const struct plan *plan, int rank) {
  return plan->window_rows + (size_t)rank * plan->slot_count;
}

/* The caller ends the result with plan_free. */
struct plan *plan_make(struct layout_pool *pool, const struct launch *launch, int rank_count,
                       enum split_mode mode, const struct tuning *tuning);
void plan_free(struct layout_pool *pool, struct plan *plan);

/* About how many ranges the plan keeps alive. */
size_t plan_pieces(const struct plan *plan);

#endif
