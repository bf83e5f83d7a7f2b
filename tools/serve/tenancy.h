/* A worker's side of admission: it asks the server for room, and obeys its evictions. There is one
 * a process, which ends if the server has gone. */
#ifndef ACCCLUSTER_SERVE_TENANCY_H
#define ACCCLUSTER_SERVE_TENANCY_H

#include "device/executor.h"

/* Returns an executor that works under it. */
struct executor *tenancy_start(int64_t budget, parcel_exchange *exchange);

/* Between commands: obeys the evictions that can be put off no longer. */
void tenancy_attend(void);

/* The client has got what it waited for. */
void tenancy_answered(void);

/* Blocks until the descriptor has one of the events, and obeys evictions meanwhile. */
void tenancy_wait(int descriptor, short events);

#endif
