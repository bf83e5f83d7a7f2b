/* Buffered sends. MPI_Finalize waits for those that are still on their way. */
#ifndef ACCCLUSTER_MPI_CALLS_OUTBOX_H
#define ACCCLUSTER_MPI_CALLS_OUTBOX_H

#include "mpi/calls.h"

/* Takes the buffer's mirror, which has been fetched, or else copies its bytes. Returns an MPI error
 * code. */
int outbox_send(struct buffer *buffer, int destination, int tag, MPI_Comm communicator);

#endif
