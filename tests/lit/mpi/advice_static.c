// A static array that is larger than the grid, sizes in globals, and datatypes that are made and
// used only where an axis is divided. Two ranks divide one axis, and the fix must serve all three.
// RUN: %fixed %s %t | FileCheck %s
// ranks: 2 8
// record: 12
// verify: 7
// CHECK: acc-advise: 2 warnings in 1 run.
// CHECK: update self(p[1:1][0:jmax][0:kmax], p[imax - 2:1][0:jmax][0:kmax],
// CHECK-SAME: p[0:imax][1:1][0:kmax], p[0:imax][jmax - 2:1][0:kmax],
// CHECK-SAME: p[0:imax][0:MJ][1:1], p[0:imax][0:MJ][kmax - 2:1])
// CHECK: update device(p[imax - 1:1][0:jmax][0:kmax], p[0:1][0:jmax][0:kmax],
// CHECK-SAME: p[0:imax][jmax - 1:1][0:kmax], p[0:imax][0:1][0:kmax],
// CHECK-SAME: p[0:imax][0:MJ][kmax - 1:1], p[0:imax][0:MJ][0:1])
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

#define MI 17
#define MJ 16
#define MK 19

static float p[MI][MJ][MK], work[MI][MJ][MK];
static int imax, jmax, kmax, rank, parts[3], near[3][2];
static MPI_Datatype faces[3];
static MPI_Comm grid;

static void set_up(int side) {
  int size;
  imax = side + 2, jmax = side + 3, kmax = side + 4;
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  MPI_Dims_create(size, 3, parts);
  MPI_Cart_create(MPI_COMM_WORLD, 3, parts, (int[]){0, 0, 0}, 0, &grid);
  MPI_Comm_rank(grid, &rank);
  for (int axis = 0; axis < 3; axis++)
    MPI_Cart_shift(grid, axis, 1, &near[axis][0], &near[axis][1]);
  if (parts[0] > 1) {
    MPI_Type_vector(jmax, kmax, MK, MPI_FLOAT, &faces[0]);
    MPI_Type_commit(&faces[0]);
  }
  if (parts[1] > 1) {
    MPI_Type_create_hvector(imax, kmax, MJ * MK * sizeof(float), MPI_FLOAT, &faces[1]);
    MPI_Type_commit(&faces[1]);
  }
  if (parts[2] > 1) {
    MPI_Type_vector(imax * MJ, 1, MK, MPI_FLOAT, &faces[2]);
    MPI_Type_commit(&faces[2]);
  }
}

#define SWAP(out, in, axis, way)                                                                   \
  MPI_Sendrecv(out, 1, faces[axis], near[axis][way], 0, in, 1, faces[axis], near[axis][!(way)], 0, \
               grid, MPI_STATUS_IGNORE)

static void exchange(void) {
  if (parts[0] > 1) {
    SWAP(&p[1][0][0], &p[imax - 1][0][0], 0, 0);
    SWAP(&p[imax - 2][0][0], &p[0][0][0], 0, 1);
  }
  if (parts[1] > 1) {
    SWAP(&p[0][1][0], &p[0][jmax - 1][0], 1, 0);
    SWAP(&p[0][jmax - 2][0], &p[0][0][0], 1, 1);
  }
  if (parts[2] > 1) {
    SWAP(&p[0][0][1], &p[0][0][kmax - 1], 2, 0);
    SWAP(&p[0][0][kmax - 2], &p[0][0][0], 2, 1);
  }
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  set_up((int)strtol(argv[1], NULL, 10));
  for (int i = 0; i < MI; i++)
    for (int j = 0; j < MJ; j++)
      for (int k = 0; k < MK; k++)
        p[i][j][k] = (float)((rank + i * j + k) % 5);
  double own = 0, all = 0;
#pragma acc data copyin(p) create(work)
  for (int sweep = 0; sweep < 3; sweep++) {
#pragma acc parallel loop collapse(3) reduction(+ : own)
    for (int i = 1; i < imax - 1; i++)
      for (int j = 1; j < jmax - 1; j++)
        for (int k = 1; k < kmax - 1; k++)
          own += work[i][j][k] =
              p[i - 1][j - 1][k] + p[i + 1][j][k + 1] + p[i][j + 1][k - 1] - p[i][j][k];
#pragma acc parallel loop collapse(3)
    for (int i = 1; i < imax - 1; i++)
      for (int j = 1; j < jmax - 1; j++)
        for (int k = 1; k < kmax - 1; k++)
          p[i][j][k] = work[i][j][k];
#pragma acc update self(p)
    exchange();
#pragma acc update device(p)
  }
  MPI_Reduce(&own, &all, 1, MPI_DOUBLE, MPI_SUM, 0, grid);
  if (rank == 0)
    printf("%.0f\n", all);
  for (int axis = 0; axis < 3; axis++)
    if (parts[axis] > 1)
      MPI_Type_free(&faces[axis]);
  MPI_Finalize();
}
