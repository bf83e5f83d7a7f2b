/* Tells the planner about the machine: the ranks' weights, and what a split costs. */
#ifndef ACCCLUSTER_DATA_TUNE_H
#define ACCCLUSTER_DATA_TUNE_H

#include "data/bind.h"

/* Takes the weights from the settings, and ends the job if they do not fit its ranks. */
void tune_from_settings(struct runtime *runtime);

/* Once the devices are open, measures what the settings leave open. Blocks. */
void tune_from_devices(struct runtime *runtime);

/* Notes whether the present data would fit on one device, and each of a launch's arrays in one
 * buffer. */
void tune_for_memory(struct runtime *runtime, const struct bound_arrays *bound);

/* Measures them the first time after the devices are opened, which blocks. */
const struct machine_costs *tune_costs(struct runtime *runtime);

#endif
