// A call in a region reads and writes the device's copy, between its launches or in a kernel.
// RUN: %fixed %s %t | FileCheck --implicit-check-not=error: --implicit-check-not=private %s
// ranks: 2 3
// record: 64
// verify: 21
// A message may be short or have no sender, so only the recording shows that the uploads may go.
// CHECK-DAG: note: 'copy(ghost[0:n])' moves more than is needed; 'create(ghost[0:n])' is enough
// CHECK-DAG: note: 'copy(far[0:n])' moves more than is needed; 'create(far[0:n])' is enough
// CHECK: acc-advise: 2 warnings and 2 notes in 1 run.
// CHECK: data copyin(u[0:n], last[0:n]) copyin(ghost[0:n], far[0:n]) copyout(v[0:n])
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
  int rank, size, n = (int)strtol(argv[1], NULL, 10);
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  int up = (rank + 1) % size, down = (rank + size - 1) % size;
  double *u = malloc(n * sizeof *u), *last = malloc(n * sizeof *last), *v = malloc(n * sizeof *v);
  double *ghost = malloc(n * sizeof *ghost), *far = malloc(n * sizeof *far), sum = 0, all;
  for (int i = 0; i < n; i++)
    u[i] = rank + i, last[i] = rank * i;
  /* Only sends read the first two, and only receives write the next two. */
#pragma acc data copyin(u[0:n], last[0:n]) copy(ghost[0:n], far[0:n]) copyout(v[0:n])
#pragma acc parallel
  {
    MPI_Sendrecv(u, n, MPI_DOUBLE, up, 0, ghost, n, MPI_DOUBLE, down, 0, MPI_COMM_WORLD,
                 MPI_STATUS_IGNORE);
#pragma acc loop
    for (int i = 0; i < n; i++) {
      double own = ghost[i], other;
      MPI_Send(&last[i], 1, MPI_DOUBLE, up, i, MPI_COMM_WORLD);
      MPI_Recv(&far[i], 1, MPI_DOUBLE, down, i, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
      MPI_Sendrecv(&own, 1, MPI_DOUBLE, up, n + i, &other, 1, MPI_DOUBLE, down, n + i,
                   MPI_COMM_WORLD, MPI_STATUS_IGNORE);
      v[i] = far[i] + 3 * other;
    }
  }
  for (int i = 0; i < n; i++)
    sum += v[i] * (i + rank);
  MPI_Reduce(&sum, &all, 1, MPI_DOUBLE, MPI_SUM, 0, MPI_COMM_WORLD);
  if (rank == 0)
    printf("%.0f\n", all);
  free(u), free(last), free(v), free(ghost), free(far);
  MPI_Finalize();
}
