/* This process's executor: here, or on the server that ACCCLUSTER_SERVER names. Private to link/.
 */
#ifndef ACCCLUSTER_LINK_ENGINE_H
#define ACCCLUSTER_LINK_ENGINE_H

#include "device/executor.h"

/* This process's place in its job. */
struct seat {
  int rank, node_rank;
  uint64_t job;           /* as in struct hello */
  parcel_exchange *carry; /* null if there are no other executors */
};

void engine_start(struct seat seat);

/* As executor_run. It also suits the waits to the device that is opened. */
bool engine_run(const struct command *command, const void *payload, void *reply);

#endif
