/* A three-point average on a ring of ranks, with its halo exchange inside the region. IN_ROUTINE
 * exchanges in a called function, and so suspends a kernel. BY_HAND does it between regions. */
#include "mpi_bench.h"

enum { WARM_UP_STEPS = 1 };

#define EXCHANGE(u)                                                                                \
  (MPI_Sendrecv(&(u)[1], 1, MPI_DOUBLE, left, 0, &(u)[n + 1], 1, MPI_DOUBLE, right, 0,             \
                MPI_COMM_WORLD, MPI_STATUS_IGNORE),                                                \
   MPI_Sendrecv(&(u)[n], 1, MPI_DOUBLE, right, 1, &(u)[0], 1, MPI_DOUBLE, left, 1, MPI_COMM_WORLD, \
                MPI_STATUS_IGNORE))

#ifdef IN_ROUTINE
#pragma acc routine seq
static void exchange(int n, double *u, int left, int right) { EXCHANGE(u); }
#endif

static void average(int n, double *u, double *v, int left, int right) {
#ifdef BY_HAND
#pragma acc update self(u[1:1], u[n:1])
  EXCHANGE(u);
#pragma acc update device(u[0:1], u[n + 1:1])
#endif
#pragma acc parallel present(u[0:n + 2], v[0:n + 2])
  {
#ifdef IN_ROUTINE
    exchange(n, u, left, right);
#elif !defined BY_HAND
    EXCHANGE(u);
#endif
#pragma acc loop
    for (int i = 1; i <= n; i++)
      v[i] = (u[i - 1] + u[i] + u[i + 1]) / 3;
  }
}

/* A wave along the whole ring, which each step only scales. */
static double wave_at(struct job job, int i) {
  double points = (double)job.size * job.problem.size;
  return sin(2 * acos(-1) * ((double)job.rank * job.problem.size + i) / points + 1);
}

int main(int argc, char **argv) {
  struct job job = start_job(argc, argv, (struct problem){"ring_average", 1 << 26, 100});
  int n = job.problem.size, steps = WARM_UP_STEPS + job.problem.steps;
  int left = (job.rank + job.size - 1) % job.size, right = (job.rank + 1) % job.size;
  double *u = allocate(1, n + 2), *v = allocate(1, n + 2), start = 0, seconds;
  for (int i = 1; i <= n; i++)
    u[i] = wave_at(job, i);

#pragma acc data copy(u[0:n + 2], v[0:n + 2])
  {
    for (int step = 0; step < steps; step++) {
      if (step == WARM_UP_STEPS)
        start = time_of_all();
      average(n, u, v, left, right);
      double *previous = u;
      u = v;
      v = previous;
    }
    seconds = time_of_all() - start;
  }

  double scale = pow((1 + 2 * cos(2 * acos(-1) / job.size / n)) / 3, steps);
  long wrong = 0;
  for (int i = 1; i <= n; i++)
    wrong += is_wrong(u[i], scale * wave_at(job, i));
  free(u);
  free(v);
  return end_job(job, wrong, seconds, 2e-9 * sizeof(double) * n * job.size, "GB/s");
}
