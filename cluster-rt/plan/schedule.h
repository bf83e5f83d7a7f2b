/* Orders each rank's work within a plan. */
#ifndef ACCCLUSTER_PLAN_SCHEDULE_H
#define ACCCLUSTER_PLAN_SCHEDULE_H

#include "plan/plan.h"

/* Fills in `interiors` and `window_rows` of a plan that has everything else. */
void schedule_plan(struct plan *plan, const struct launch *launch, int rank_count,
                   const struct tuning *tuning);

#endif
