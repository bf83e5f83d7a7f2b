/* Two ranks pass a message back and forth from inside one kernel, and each changes it. BY_HAND
 * makes the calls on the host instead, between kernels. */
#include "mpi_bench.h"

static void play(int rank, int other, int n, double *ball, int steps) {
#ifdef BY_HAND
  for (int step = 0; step < 2 * steps; step++)
    if (step % 2 == rank) {
#pragma acc serial present(ball[0:n])
      ball[0] += 1;
#pragma acc update self(ball[0:n])
      MPI_Send(ball, n, MPI_DOUBLE, other, 0, MPI_COMM_WORLD);
    } else {
      MPI_Recv(ball, n, MPI_DOUBLE, other, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
#pragma acc update device(ball[0:n])
    }
#else
#pragma acc serial present(ball[0:n])
  for (int step = 0; step < 2 * steps; step++)
    if (step % 2 == rank) {
      ball[0] += 1;
      MPI_Send(ball, n, MPI_DOUBLE, other, 0, MPI_COMM_WORLD);
    } else {
      MPI_Recv(ball, n, MPI_DOUBLE, other, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    }
#endif
}

int main(int argc, char **argv) {
  struct job job = start_job(argc, argv, (struct problem){"ping_pong", 8, 5000});
  if (job.size != 2) {
    fputs("ping_pong needs two ranks\n", stderr);
    MPI_Abort(MPI_COMM_WORLD, 2);
  }
  int n = job.problem.size, steps = job.problem.steps;
  double *ball = allocate(1, n), seconds;
#pragma acc data copy(ball[0:n])
  {
    play(job.rank, 1 - job.rank, n, ball, 1);
    double start = time_of_all();
    play(job.rank, 1 - job.rank, n, ball, steps);
    seconds = time_of_all() - start;
  }
  long wrong = ball[0] != 2.0 * (steps + 1);
  free(ball);
  return end_job(job, wrong, seconds, 1, "trips/s");
}
