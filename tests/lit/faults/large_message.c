// A program that calls MPI sends over 2 GiB from one device to another in one message.
// REQUIRES: large
// RUN: acc-cc -O2 %s -o %t
// RUN: %mpiexec -n 2 %t | FileCheck %s
// CHECK: 0 wrong
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

static const long n = (1L << 28) + (1L << 24) + 3, multiplier = 1000003;

int main(int argc, char **argv) {
  int rank = 0;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  long *a = malloc(n * sizeof *a), wrong = 0;
#pragma acc data create(a[0 : n])
  if (rank == 0) {
#pragma acc parallel loop
    for (long i = 0; i < n; i++)
      a[i] = i * multiplier;
#pragma acc host_data use_device(a)
    MPI_Send(a, (int)n, MPI_LONG, 1, 0, MPI_COMM_WORLD);
  } else {
#pragma acc host_data use_device(a)
    MPI_Recv(a, (int)n, MPI_LONG, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
#pragma acc parallel loop reduction(+ : wrong)
    for (long i = 0; i < n; i++)
      wrong += a[i] != i * multiplier;
    printf("%ld wrong\n", wrong);
  }
  free(a);
  MPI_Finalize();
}
