/* The traffic between ranks that a run's plans make, for ACCCLUSTER_TRACE. acc-comm shows it.
 * Nothing is kept unless there is to be a trace. The callers hold the runtime's lock. */
#ifndef ACCCLUSTER_DATA_EXCHANGES_H
#define ACCCLUSTER_DATA_EXCHANGES_H

#include "data/runtime.h"

#include <jansson.h>

/* Call the first for each new plan, and the second whenever a plan is followed. */
void exchanges_describe(const struct runtime *runtime, const struct launch *launch,
                        struct planned planned);
void exchanges_count(struct planned planned);

/* The caller owns the result, whose format is in docs/comm.md. */
json_t *exchanges_json(const struct runtime *runtime);

#endif
