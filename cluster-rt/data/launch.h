/* Takes a launch from its arguments to commands. */
#ifndef ACCCLUSTER_DATA_LAUNCH_H
#define ACCCLUSTER_DATA_LAUNCH_H

#include "data/results.h"

/* As acccluster_v1_launch. A launch that builds a kernel blocks, so that a failure is reported at
 * its place in the program and no build runs into exit(); returns whether this was one. */
bool launch_kernel(struct runtime *runtime, const struct acc_kernel *kernel,
                   const struct acc_bounds *bounds, const struct arguments *arguments);

#endif
