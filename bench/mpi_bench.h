/* What the benchmarks that call MPI themselves share. */
#ifndef MPI_BENCH_H
#define MPI_BENCH_H

#include "bench.h"

#include <mpi.h>

struct job {
  struct problem problem;
  int rank, size;
};

static inline struct job start_job(int argc, char **argv, struct problem problem) {
  struct job job = {read_problem(argc, argv, problem), 0, 0};
  MPI_Init(NULL, NULL);
  MPI_Comm_rank(MPI_COMM_WORLD, &job.rank);
  MPI_Comm_size(MPI_COMM_WORLD, &job.size);
  return job;
}

/* Once every rank's device is idle. */
static inline double time_of_all(void) {
  wait_for_devices();
  MPI_Barrier(MPI_COMM_WORLD);
  return now();
}

/* As report, with each rank's own count of wrong values. */
static inline int end_job(struct job job, long wrong, double seconds, double work,
                          const char *unit) {
  long all_wrong = 0;
  MPI_Reduce(&wrong, &all_wrong, 1, MPI_LONG, MPI_SUM, 0, MPI_COMM_WORLD);
  MPI_Finalize();
  return job.rank == 0 ? report(job.problem, all_wrong, seconds, work, unit) : 0;
}

#endif
