/* Runs a launch that has cargo as a pipeline of chunks. While a rank computes one chunk of its
 * share, it is fed what the next one reads, halo included, and drained of what the last one
 * finished writing. Bytes that the launch does not touch never travel. */
#ifndef ACCCLUSTER_DATA_PIPELINE_H
#define ACCCLUSTER_DATA_PIPELINE_H

#include "data/encode.h"

bool pipeline_has_cargo(const struct bound_arrays *bound);

/* Whether a plan that was made before the cargo was delivered can run in chunks. */
bool pipeline_suits(const struct runtime *runtime, const struct launch *launch,
                    const struct bound_arrays *bound, const struct plan *plan);

/* Sends the plan's runs and the cargo. It blocks to time a kernel that it has not timed before. */
void pipeline_run(struct runtime *runtime, struct kernel_record *record,
                  const struct run_order *order, const struct plan *plan, struct outcome *outcome);

#endif
