/* The entry points of acccluster/abi.h for MPI in a compute region. */
#include "api/process.h"
#include "data/launch.h"
#include "data/observer.h"
#include "data/queues.h"
#include "mpi/calls_waiting.h"
#include "mpi/kernel_frames.h"
#include "support/memory.h"

#include <stdlib.h>
#include <string.h>

int64_t acccluster_v1_message(const struct acc_site *site, int64_t kind, const int64_t *arguments,
                              int64_t variables) {
  struct work work = process_begin(site, ACC_NO_QUEUE);
  struct call call, *calls[] = {&call};
  MPI_Request request;
  MPI_Status status = {0};
  call_open(work.runtime, &call, *site, kind, arguments,
            &(struct whereabouts){.variables = variables});
  calls_start(work.runtime, calls, 1, &request);
  calls_wait(work.runtime, calls, 1, &request, &status, false);
  calls_finish(work.runtime, calls, &status, 1);
  process_end(work);
  return MPI_SUCCESS;
}

void acccluster_v1_launch_resumable(const struct acc_kernel *kernel,
                                    const struct acc_bounds *bounds,
                                    const struct acc_array_argument *arrays,
                                    const uint64_t *scalars, void *const *results, int64_t queue) {
  struct work work = process_begin(&kernel->site, ACC_NO_QUEUE);
  struct runtime *runtime = work.runtime;
  process_count_as(CALL_LAUNCH);
  if (queue != ACC_NO_QUEUE)
    queue_wait(runtime, queue_resolve(runtime, &kernel->site, queue), ACC_NO_QUEUE);
  struct frames frames = frames_create(runtime, kernel, bounds);
  struct acc_array_argument *own = duplicate(arrays, kernel->array_count * sizeof *arrays);
  for (int64_t i = 0; i < kernel->array_count; i++)
    if (kernel->arrays[i].flags & ACC_FRAMES)
      own[i].pointer = pointer_to(frames.device);
  uint64_t own_scalars[ACC_MAX_WORDS];
  memcpy(own_scalars, scalars, kernel->scalar_count * sizeof *scalars);
  own_scalars[kernel->scalar_count - 2] = frames.room;
  struct arguments arguments = {own, own_scalars, results, frames_serve, &frames};
  observe_launch(kernel, &arguments);
  if (launch_kernel(runtime, kernel, bounds, &arguments))
    process_note_build();
  frames_destroy(runtime, &frames);
  free(own);
  process_end(work);
}
