/* Whether the iterations of a launch's loop touch each other's bytes. */
#ifndef ACCCLUSTER_PLAN_DEPENDENCE_H
#define ACCCLUSTER_PLAN_DEPENDENCE_H

#include "plan/form.h"
#include "plan/launch.h"

enum { NO_DEPENDENCE = -1 };

/* Considers two iterations that differ in `loop` and agree in each loop whose bit is in `same`.
 * Returns an array that one may write where the other reads or writes, or NO_DEPENDENCE if that is
 * proved impossible. `forms` are the whole launch's. */
int dependence_find(const struct launch *launch, const struct form *forms, int loop, unsigned same);

#endif
