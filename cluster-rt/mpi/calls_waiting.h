/* Waits for a region's MPI calls, and says what a rank is waiting for if that takes too long. */
#ifndef ACCCLUSTER_MPI_CALLS_WAITING_H
#define ACCCLUSTER_MPI_CALLS_WAITING_H

#include "mpi/calls.h"

/* Waits until a request that is not null completes, and then for as long as others keep doing so.
 * Each becomes null as it does, and leaves its status at its own index. With `has_any`, one call is
 * complete already. */
void calls_wait(struct runtime *runtime, struct call *const *calls, size_t count,
                MPI_Request *requests, MPI_Status *statuses, bool has_any);

/* Round a call that blocks. */
void collective_begin(struct runtime *runtime, const struct call *call);
void collective_end(void);

#endif
