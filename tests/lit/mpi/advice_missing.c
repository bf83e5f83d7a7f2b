// Only one rank sends a stale row, and only the other leaves one on the host. The download comes
// before the receive is posted, since the two rows are one if n is 1. The upload follows the wait.
// RUN: %fixed %s %t | FileCheck %s
// ranks: 2 3
// record: 16
// verify: 21
// CHECK-DAG: error: the host reads a stale copy of 'u' [stale-read]
// CHECK-DAG: error: the device reads a stale copy of 'u' [stale-read]
// CHECK: acc-advise: 2 errors in 1 run.
// CHECK: update self(u[n - 1:1][0:n])
// CHECK-NEXT: MPI_Irecv
// CHECK-NEXT: MPI_Send
// CHECK-NEXT: MPI_Wait
// CHECK-NEXT: update device(u[0:1][0:n])
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
  int rank, size, n = (int)strtol(argv[1], NULL, 10);
  MPI_Request request;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  int up = rank + 1 < size ? rank + 1 : MPI_PROC_NULL, down = rank ? rank - 1 : MPI_PROC_NULL;
  double (*u)[n] = calloc(n, sizeof *u);
#pragma acc data copy(u[0:n][0:n])
  for (int step = 0; step < 3; step++) {
#pragma acc parallel loop
    for (int j = 0; j < n; j++)
      for (int i = 1; i < n; i++)
        u[i][j] += u[i - 1][j] + j;
    MPI_Irecv(u[0], n, MPI_DOUBLE, down, 0, MPI_COMM_WORLD, &request);
    MPI_Send(u[n - 1], n, MPI_DOUBLE, up, 0, MPI_COMM_WORLD);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
  }
  for (int i = 0; i < n && rank == size - 1; i++)
    printf("%.0f\n", u[i][n / 2]);
  free(u);
  MPI_Finalize();
}
