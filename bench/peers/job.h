/* One rank of a hand-written program: its place among the ranks, its device, and how it waits. Any
 * failure ends the whole job with a message. */
#ifndef PEERS_JOB_H
#define PEERS_JOB_H

#include "../bench.h"

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <mpi.h>
#include <stdbool.h>

struct job {
  int rank, rank_count;
  int n;            /* the matrices are n by n */
  struct rows rows; /* this rank's block */
  bool gpu_schedule;
  bool may_spin; /* nothing else needs this rank's core */
  cl_device_id device;
  cl_context context;
  cl_command_queue compute, copies; /* the same queue on a CPU, which has no copy engine */
};

/* Every rank must get `least_rows` at least. It chooses its device as acccluster does, by
 * ACC_DEVICE_TYPE and ACCCLUSTER_SCHEDULE. */
struct job job_begin(int n, int least_rows);

/* Returns the sum of `wrong` over the ranks. */
long job_end(const struct job *job, long wrong);

/* The time at which every rank's device had finished. */
double job_finish(const struct job *job);

void job_wait_for_requests(const struct job *job, int count, MPI_Request *requests);
/* Releases the event, whose queue must have been flushed. */
void job_wait_for_event(const struct job *job, cl_event event);

/* Host memory that the device reaches directly. It lasts as long as the process. */
void *job_pinned_memory(const struct job *job, size_t bytes);

_Noreturn void fail(const char *message);
void check(cl_int status, const char *action);

#endif
