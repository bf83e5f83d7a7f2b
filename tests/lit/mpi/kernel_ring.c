// Each iteration of a parallel loop has its own messages, state and place to resume at.
// RUN: %same_mpi %s %t --oclgrind
// RUN: acc-cc -O0 %s -o %t.O0 && %mpiexec -n 2 %t.O0 > %t.out && %mpiexec -n 2 %t.plain | diff %t.out -
// RUN: acc-cc --instrument %s -o %t.recorder
// RUN: env ACCCLUSTER_DB=%t.db %mpiexec -n 2 %t.recorder | diff %t.out -
// RUN: acc-advise --fail-on error %t.db
#include <math.h>
#include <mpi.h>
#include <stdio.h>

enum { ROWS = 5, COLUMNS = 12 };
static int grid[ROWS][COLUMNS];
static const int offsets[] = {3, 1, 4};

#pragma acc routine seq
static int pass(int value, int tag, int to, int from) {
  int got;
  MPI_Sendrecv(&value, 1, MPI_INT, to, tag, &got, 1, MPI_INT, from, tag, MPI_COMM_WORLD,
               MPI_STATUS_IGNORE);
  return got;
}

int main(int argc, char **argv) {
  int rank, size;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  int left = (rank + size - 1) % size, right = (rank + 1) % size;
  long sum = 0;
  double most = 0;
  // The iterations go different distances.
#pragma acc parallel loop collapse(2) reduction(+:sum) reduction(max:most)
  for (int i = ROWS - 1; i >= 0; i--)
    for (int j = 0; j < COLUMNS; j += 2) {
      int token = 100 * rank + i + j, tag = i * COLUMNS + j;
      for (int hop = 0; hop < (i + j) % 4; hop++) {
        sum += token;
        sum = sum + hop + pass(token, tag, right, left);
        most = fmax(most, token = pass(token + 1, tag, right, left));
      }
      grid[i][j] = token;
    }

  // Messages with one tag keep the order of the iterations, and a datatype's gaps are left alone.
  MPI_Datatype column;
  MPI_Type_vector(ROWS, 1, COLUMNS, MPI_INT, &column);
  MPI_Type_commit(&column);
#pragma acc parallel loop
  for (int j = 0; j < COLUMNS; j += 2)
    MPI_Sendrecv(&grid[0][j], 1, column, right, 0, &grid[0][j + 1], 1, column, left, 0,
                 MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  MPI_Type_free(&column);

  // A short message leaves the rest of its buffer. This loop keeps its order, as it calls MPI.
#pragma acc kernels
  for (int i = 0; i < ROWS; i++)
    MPI_Sendrecv(offsets, 3, MPI_INT, right, 0, &grid[i][4], 8, MPI_INT, MPI_ANY_SOURCE,
                 MPI_ANY_TAG, MPI_COMM_WORLD, MPI_STATUS_IGNORE);

  for (int i = 0; rank == 0 && i < ROWS; i++)
    for (int j = 0; j < COLUMNS; j++)
      printf("%d%c", grid[i][j], j + 1 < COLUMNS ? ' ' : '\n');
  if (rank == 0)
    printf("%ld %g\n", sum, most);
  MPI_Finalize();
}
