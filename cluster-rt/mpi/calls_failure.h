/* A region's call returns MPI_SUCCESS or ends the job with its line, whichever error handlers the
 * program has set. */
#ifndef ACCCLUSTER_MPI_CALLS_FAILURE_H
#define ACCCLUSTER_MPI_CALLS_FAILURE_H

#include "mpi/calls.h"

/* The program's own, while they are set aside. */
struct handlers {
  struct handler {
    MPI_Comm communicator;
    MPI_Errhandler own;
  } *items;
  size_t count, capacity;
};

/* Between these two, MPI returns the errors of those calls. */
struct handlers handlers_suspend(struct call *const *calls, size_t count);
void handlers_resume(struct handlers handlers);

/* Returns only if `code` is MPI_SUCCESS. */
void call_require(struct runtime *runtime, const struct call *call, int code);

#endif
