// A routine of another file may call MPI, on a structure's pointer or on rows. Only what it receives
// is written, and that is still copied back.
// RUN: %same_mpi %s %t --ranks 3 -- %S/Inputs/shift.c
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

#pragma acc routine seq
void shift(const int *from, int *to, int count, int rank, int size);
#pragma acc routine(MPI_Bcast) seq

enum { N = 4 };

int main(int argc, char **argv) {
  int rank, size;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  struct {
    int *values;
  } holder = {calloc(N, sizeof(int))};
  int *rows[N], length[1] = {rank ? N : 1}, last[N] = {0};
  for (int i = 0; i < N; i++) {
    rows[i] = calloc(N, sizeof(int));
    holder.values[i] = 10 * rank + i;
  }
#pragma acc parallel loop copyin(holder, holder.values[0:N]) copy(rows[0:N][0:N])
  for (int i = 0; i < N; i++)
    shift(holder.values, rows[i], i + 1, rank, size);
  // The loop's bound is one that it receives.
#pragma acc serial copyin(length, rows[0:N][0:N]) copyout(last)
  {
    MPI_Bcast(length, 1, MPI_INT, size - 1, MPI_COMM_WORLD);
    for (int i = 0; i < length[0]; i++)
      last[i] = rows[i][i];
  }
  for (int i = 0; i < N; i++) {
    if (rank == 0)
      printf("%d %d %d\n", rows[i][0], rows[i][N - 1], last[i]);
    free(rows[i]);
  }
  free(holder.values);
  MPI_Finalize();
}
