// Each array's buffer is given in another way. A range is narrowed only where it is known.
// RUN: %fixed %s %t | FileCheck %s
// ranks: 2 3
// record: 24
// verify: 40 | 9
// What is only observed is what any rank needed, and is not fitted to the ranks' numbers.
// CHECK: 'self(either[1:2][0:2])' is enough
// CHECK: acc-advise: 3 warnings and 3 notes in 1 run.
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

static int up, down;

static void pass(double *out, double *in, int count, MPI_Datatype type) {
  MPI_Sendrecv(out, count, type, up, 0, in, count, type, down, 0, MPI_COMM_WORLD,
               MPI_STATUS_IGNORE);
}

// NOLINTBEGIN(clang-analyzer-optin.mpi.*): it does not know persistent requests.
int main(int argc, char **argv) {
  int rank, size, n = (int)strtol(argv[1], NULL, 10);
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  up = rank + 1 < size ? rank + 1 : MPI_PROC_NULL;
  down = rank ? rank - 1 : MPI_PROC_NULL;
  double *flat = calloc(n * n, sizeof *flat), *bytes = calloc(n * n, sizeof *bytes), sum = 0, all;
  double (*cut)[n] = calloc(n, sizeof *cut), (*spill)[n] = calloc(n, sizeof *spill);
  double (*either)[n] = calloc(n, sizeof *either), (*lasting)[n] = calloc(n, sizeof *lasting);

  MPI_Datatype column, chosen;
  MPI_Request requests[2];
  int sizes[2] = {n, n}, widths[2] = {n, 1};
  MPI_Type_create_subarray(2, sizes, widths, (int[]){0, 1}, MPI_ORDER_C, MPI_DOUBLE, &column);
  if (n > 30)
    MPI_Type_contiguous(2 * n, MPI_DOUBLE, &chosen);
  else
    MPI_Type_contiguous(1, MPI_DOUBLE, &chosen);
  MPI_Type_commit(&column);
  MPI_Type_commit(&chosen);
  MPI_Send_init(lasting[n - 1], n, MPI_DOUBLE, up, 1, MPI_COMM_WORLD, &requests[0]);
  MPI_Recv_init(lasting[0], n, MPI_DOUBLE, down, 1, MPI_COMM_WORLD, &requests[1]);

#pragma acc data create(flat[0:n * n], bytes[0:n * n], cut[0:n][0:n], spill[0:n][0:n])
#pragma acc data create(either[0:n][0:n], lasting[0:n][0:n])
  for (int step = 0; step < 3; step++) {
#pragma acc parallel loop collapse(2)
    for (int i = 0; i < n; i++)
      for (int j = 0; j < n; j++)
        flat[i * n + j] = bytes[i * n + j] = cut[i][j] = spill[i][j] = either[i][j] =
            lasting[i][j] = step + rank * i + j;

// CHECK: update self(flat[n * n - n:n])
#pragma acc update self(flat[0:n * n])
    MPI_Send(flat + (n - 1) * n, n, MPI_DOUBLE, up, 2, MPI_COMM_WORLD);
    double row[n];
    row[n - 1] = 0;
    MPI_Recv(row, n, MPI_DOUBLE, down, 2, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    sum += row[n - 1];

// CHECK: update self(cut[0:n][n - 1:1], cut[3:1][1:1])
#pragma acc update self(cut[0:n][0:n])
    MPI_Sendrecv(&cut[0][n - 2], 1, column, up, 0, cut, 1, column, down, 0, MPI_COMM_WORLD,
                 MPI_STATUS_IGNORE);
    sum += cut[3][1];

// It is read when the request is started.
// CHECK: update self(lasting[0:1][2:1], lasting[n - 1:1][0:n])
#pragma acc update self(lasting[0:n][0:n])
    MPI_Startall(2, requests);
    MPI_Waitall(2, requests, (MPI_Status[2]){0});
    sum += lasting[0][2];

// The count is not in elements, runs on past its row, or is of one of two types.
// CHECK: update self(bytes[0:n * n], spill[0:n][0:n], either[0:n][0:n])
#pragma acc update self(bytes[0:n * n], spill[0:n][0:n], either[0:n][0:n])
    pass(bytes + n, bytes, 8 * n, MPI_BYTE);
    MPI_Sendrecv(&spill[4][1], n + 3, MPI_DOUBLE, up, 0, spill, n + 3, MPI_DOUBLE, down, 0,
                 MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    MPI_Sendrecv(either[2], 1, chosen, up, 0, either, 1, chosen, down, 0, MPI_COMM_WORLD,
                 MPI_STATUS_IGNORE);
    sum += bytes[n - 1] + spill[1][2] + either[1][1];
  }
  MPI_Reduce(&sum, &all, 1, MPI_DOUBLE, MPI_SUM, 0, MPI_COMM_WORLD);
  if (rank == 0)
    printf("%.0f\n", all);
  MPI_Request_free(&requests[0]);
  MPI_Request_free(&requests[1]);
  MPI_Type_free(&column);
  MPI_Type_free(&chosen);
  free(flat), free(bytes), free(cut), free(spill), free(either), free(lasting);
  MPI_Finalize();
}
// NOLINTEND(clang-analyzer-optin.mpi.*)
