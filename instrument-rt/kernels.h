/* Runs kernels in their native form, against the executor's memory. */
#ifndef ACCCLUSTER_INSTRUMENT_KERNELS_H
#define ACCCLUSTER_INSTRUMENT_KERNELS_H

#include "data/bind.h"
#include "sites.h"

/* The arguments stay valid until the run. */
void kernels_prepare(struct runtime *runtime, struct site *point, const struct launch *launch,
                     const struct bound_arrays *bound);

/* The reply is COMMAND_RUN's, or null. */
void kernels_run(uint64_t *reply);

/* The launch is over, so that one from a file that is not instrumented can be told. */
void kernels_forget_native(void);

#endif
