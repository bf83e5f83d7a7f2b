// RUN: not acc-cc -O2 -c %s -o %t.o 2>&1 | FileCheck %s
#include <mpi.h>

static void later(int *value);

static void wait_for_all(void) { MPI_Barrier(MPI_COMM_WORLD); }

void f(int n, int *a) {
  int sum = 0;
  // CHECK-DAG: :[[# @LINE + 3]]:{{.*}}'MPI_Bcast' is collective, so it cannot be in a parallel loop
#pragma acc parallel loop
  for (int i = 0; i < n; i++)
    MPI_Bcast(a + i, 1, MPI_INT, 0, MPI_COMM_WORLD);
  // CHECK-DAG: 'MPI_Barrier' is collective{{.*}}(in 'wait_for_all', called at line [[# @LINE + 3]])
#pragma acc parallel loop
  for (int i = 0; i < n; i++)
    wait_for_all();
  // CHECK-DAG: :[[# @LINE + 2]]:{{.*}}'MPI_Comm_rank' cannot be called in a compute region; only MPI_Send,
#pragma acc serial
  MPI_Comm_rank(MPI_COMM_WORLD, a);
  // CHECK-DAG: :[[# @LINE + 3]]:{{.*}}'MPI_Send' cannot take a variable that its loop reduces
#pragma acc parallel loop reduction(+:sum)
  for (int i = 0; i < n; i++)
    MPI_Send(&sum, 1, MPI_INT, sum += 1, 0, MPI_COMM_WORLD);
  // CHECK-DAG: 'MPI_Send' is in a loop that is not promised to be independent
#pragma acc kernels
  for (int i = 0; i < n; i++)
    later(a + i);
  // CHECK-DAG: a kernel that calls MPI cannot have a private array of pointers, nor one without a constant size
#pragma acc parallel loop
  for (int i = 0; i < n; i++) {
    int own[n];
    MPI_Recv(own, n, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  }
}

static void later(int *value) { MPI_Send(value, 1, MPI_INT, 0, 0, MPI_COMM_WORLD); }
