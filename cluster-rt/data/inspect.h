/* Reads a launch's index arrays back from the ranks, once for each change, and gives the planner
 * summaries of them. */
#ifndef ACCCLUSTER_DATA_INSPECT_H
#define ACCCLUSTER_DATA_INSPECT_H

#include "data/bind.h"

/* Sets the summary of each binding that has or deserves one. It blocks if it makes any. They stay
 * valid until the next launch, or until their block is released. */
void summarise_indices(struct runtime *runtime, struct kernel_record *record,
                       struct bound_arrays *bound);

/* Does that if the launch may be split. */
void inspect_indices(struct runtime *runtime, struct kernel_record *record,
                     struct bound_arrays *bound);

#endif
