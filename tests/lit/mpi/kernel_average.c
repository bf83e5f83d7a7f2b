// A three-point average with its halo exchange inside the region, in each place that it can stand.
// RUN: %same_mpi %s %t --oclgrind
// RUN: env ACC_DEVICE_TYPE=host %mpiexec -n 2 %t > %t.host
// RUN: env ACCCLUSTER_STATS=%t.json %mpiexec -n 2 %t | diff %t.host -
// RUN: acc-cc --instrument %s -o %t.recorder
// RUN: env ACCCLUSTER_DB=%t.db %mpiexec -n 2 %t.recorder | diff %t.host -
// RUN: acc-advise --fail-on error %t.db
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

enum { N = 50, STEPS = 3 };
static int rank, left, right;

#pragma acc routine seq
static void exchange(double *u, int before, int after) {
  MPI_Sendrecv(&u[1], 1, MPI_DOUBLE, before, 0, &u[N + 1], 1, MPI_DOUBLE, after, 0, MPI_COMM_WORLD,
               MPI_STATUS_IGNORE);
  MPI_Sendrecv(&u[N], 1, MPI_DOUBLE, after, 1, &u[0], 1, MPI_DOUBLE, before, 1, MPI_COMM_WORLD,
               MPI_STATUS_IGNORE);
}

static double between_loops(double *u, double *v) {
  double total = 0;
#pragma acc parallel copy(u[0:N + 2], total) create(v[0:N + 2])
  for (int step = 0; step < STEPS; step++) {
    MPI_Send(&u[1], 1, MPI_DOUBLE, left, 0, MPI_COMM_WORLD);
    MPI_Send(u + N, 1, MPI_DOUBLE, right, 1, MPI_COMM_WORLD);
    MPI_Recv(&u[N + 1], 1, MPI_DOUBLE, right, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    MPI_Recv(u, 1, MPI_DOUBLE, left, 1, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    double own = 0, all;
#pragma acc loop reduction(+:own)
    for (int i = 1; i <= N; i++)
      own += v[i] = (u[i - 1] + u[i] + u[i + 1]) / 3;
    MPI_Allreduce(&own, &all, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
#pragma acc loop
    for (int i = 1; i <= N; i++)
      u[i] = v[i] + 1 / all;
    MPI_Allreduce(&u[1], &total, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
  }
  return total;
}

static void in_a_function(double *u, double *v) {
#pragma acc kernels copy(u[0:N + 2]) create(v[0:N + 2]) async
  for (int step = 0; step < STEPS; step++) {
    exchange(u, left, right);
    for (int i = 1; i <= N; i++)
      v[i] = (u[i - 1] + u[i] + u[i + 1]) / 3;
    for (int i = 1; i <= N; i++)
      u[i] = v[i];
  }
#pragma acc wait
}

static void in_the_loop(const double *u, double *v) {
#pragma acc parallel loop copyin(u[0:N + 2]) copyout(v[1:N])
  for (int i = 1; i <= N; i++) {
    double west = u[i - 1], east = u[i + 1];
    if (i == 1)
      MPI_Sendrecv(&u[N], 1, MPI_DOUBLE, right, 1, &west, 1, MPI_DOUBLE, left, 1, MPI_COMM_WORLD,
                   MPI_STATUS_IGNORE);
    if (i == N)
      MPI_Sendrecv(&u[1], 1, MPI_DOUBLE, left, 0, &east, 1, MPI_DOUBLE, right, 0, MPI_COMM_WORLD,
                   MPI_STATUS_IGNORE);
    v[i] = (west + u[i] + east) / 3;
  }
}

static void print(const double *u) {
  double own = 0, all = 0;
  for (int i = 1; i <= N; i++)
    own += u[i] * (i + rank);
  MPI_Reduce(&own, &all, 1, MPI_DOUBLE, MPI_SUM, 0, MPI_COMM_WORLD);
  if (rank == 0)
    printf("%.9f\n", all);
}

int main(int argc, char **argv) {
  int size;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  left = rank > 0 ? rank - 1 : MPI_PROC_NULL;
  right = rank < size - 1 ? rank + 1 : MPI_PROC_NULL;
  double *u = calloc(N + 2, sizeof *u), *v = calloc(N + 2, sizeof *v);
  for (int i = 1; i <= N; i++)
    u[i] = (rank * N + i) * (rank * N + i) % 17;
  double total = between_loops(u, v);
  u[2] += total;
  print(u);
  in_a_function(u, v);
  print(u);
  in_the_loop(u, v);
  print(v);
  free(u);
  free(v);
  MPI_Finalize();
}
