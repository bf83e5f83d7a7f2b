/* Plans launches, and remembers the plans: a time loop asks for the same few again and again. */
#ifndef ACCCLUSTER_PLAN_PLANNER_H
#define ACCCLUSTER_PLAN_PLANNER_H

#include "plan/footprint.h"
#include "plan/plan.h"

enum { PLANNER_MAX_PLANS = 1024, PLANNER_BUCKETS = 2048 };

/* What the planner keeps about a kernel. Its owner ends it with kernel_memo_free. */
struct kernel_memo {
  const struct acc_kernel *kernel;
  int scalar_count; /* those that footprints use */
  int *scalar_numbers;
  uint64_t *last_question; /* the bounds and scalars that `reaches` is for; null at first */
  struct reach *reaches;
  struct sweep *sweeps; /* for the same question */
  struct range *loaded; /* likewise: each load's bytes, from its array's pointer */
  struct index_use *index_uses;
  int index_count;
};

struct kernel_memo kernel_memo_new(const struct acc_kernel *kernel);
void kernel_memo_free(struct kernel_memo *memo);

/* As footprint_reach, but free when nothing has changed. Valid until the next call. */
const struct reach *kernel_memo_reach(struct kernel_memo *memo, const struct acc_bounds *bounds,
                                      const uint64_t *scalars);

/* Set the first three fields and zero the rest. Of the tuning, only `is_crowded` may change while
 * there are plans. */
struct planner {
  int rank_count;
  enum split_mode mode;
  struct tuning tuning;
  struct layout_pool layouts;
  int plan_count;
  size_t pieces;
  uint64_t summary_count; /* ever; the source of their serial numbers */
  struct cached_plan *buckets[PLANNER_BUCKETS];
};

struct planned {
  const struct plan *plan; /* valid until the next call of the planner */
  int number;              /* below PLANNER_MAX_PLANS */
  bool is_new;             /* the number did not name this plan before */
};

struct planned planner_plan(struct planner *planner, const struct kernel_memo *memo,
                            const struct launch *launch);

/* Frees every cached plan. */
void planner_forget(struct planner *planner);

#endif
