/* The frames of a kernel that calls MPI, and the rounds in which their requests are served. */
#ifndef ACCCLUSTER_MPI_KERNEL_FRAMES_H
#define ACCCLUSTER_MPI_KERNEL_FRAMES_H

#include "mpi/calls.h"

struct frames {
  const struct acc_kernel *kernel;
  struct acc_bounds bounds[ACC_MAX_LOOPS]; /* of the next launch */
  int64_t room;
  int64_t device; /* a device pointer */

  /* The first launch shows the rest. */
  int64_t count;
  char *host;    /* with the header. MPI may be receiving into the frames that are held */
  char *landing; /* for a download while any is */
  struct acc_request **ordered; /* by iteration */
  struct call *calls;           /* likewise */
  /* The calls that have started and not finished, in that order. */
  size_t open_count;
  struct call **open, **finished;
  MPI_Request *requests;
  MPI_Status *statuses;
};

struct frames frames_create(struct runtime *runtime, const struct acc_kernel *kernel,
                            const struct acc_bounds *bounds);
void frames_destroy(struct runtime *runtime, struct frames *frames);

/* As `resume` in struct arguments, with the frames. It makes the launch's requests, and blocks
 * until some iterations can go on. */
const struct acc_bounds *frames_serve(struct runtime *runtime, void *context, uint64_t *scalars);

#endif
