// Sends do not wait for their receivers, and iterations do not wait for each other. A plain MPI
// build of this would deadlock.
// RUN: acc-cc -O2 %s -o %t
// RUN: env ACCCLUSTER_MPI_TIMEOUT=120 %mpiexec -n 2 %t | FileCheck %s
// CHECK: 299999 299999 20 19900
#include <mpi.h>
#include <stdio.h>

enum { LARGE = 300000, LINKS = 20, MANY = 200 };
static int out[LARGE], in[LARGE], chain[LINKS];

int main(int argc, char **argv) {
  int rank;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  int other = 1 - rank, first = 0, sum = 0;
  for (int i = 0; i < LARGE; i++)
    out[i] = i;
  // The second send outlives its region, and its buffer changes meanwhile.
#pragma acc serial copy(first)
  {
    MPI_Send(out, LARGE, MPI_INT, other, 0, MPI_COMM_WORLD);
    MPI_Send(out, LARGE, MPI_INT, other, 1, MPI_COMM_WORLD);
    out[LARGE - 1] = -1;
    MPI_Recv(in, LARGE, MPI_INT, other, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    first = in[LARGE - 1];
  }
  MPI_Recv(out, LARGE, MPI_INT, other, 1, MPI_COMM_WORLD, MPI_STATUS_IGNORE);

  // Each iteration waits for the next one, on the other rank.
#pragma acc parallel loop
  for (int i = 0; i < LINKS; i++) {
    if (i < LINKS - 1)
      MPI_Recv(&chain[i], 1, MPI_INT, other, i + 1, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    chain[i]++;
    if (i > 0)
      MPI_Send(&chain[i], 1, MPI_INT, other, i, MPI_COMM_WORLD);
  }

  // Only the iterations that call MPI take memory.
#pragma acc parallel loop reduction(+:sum)
  for (int i = 0; i < MANY * 100000; i++)
    if (i % 100000 == 0) {
      int value = i / 100000;
      MPI_Send(&value, 1, MPI_INT, other, 0, MPI_COMM_WORLD);
      MPI_Recv(&value, 1, MPI_INT, other, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
      sum += value;
    }
  if (rank == 0)
    printf("%d %d %d %d\n", first, out[LARGE - 1], chain[0], sum);
  MPI_Finalize();
}
