// The faces of a flat array are narrowed through a pointer to its rows, however they are sent.
// RUN: %fixed %s %t | FileCheck %s
// A second --fix would change nothing.
// RUN: cd %t && acc-advise --diff after0.db | not grep @@
// ranks: 2 3
// record: 9 10 12
// verify: 7 3 5 | 3 8 3
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define AT(i, j, k) ((((size_t)(i) * ny) + (j)) * nz + (k))

static int rank, next, previous;

static void shift(const void *from, void *to, int count, MPI_Datatype type) {
  MPI_Sendrecv(from, count, type, next, 0, to, count, type, previous, 0, MPI_COMM_WORLD,
               MPI_STATUS_IGNORE);
}

static void report(double value) {
  MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
  if (rank == 0)
    printf("%.0f\n", value);
}

// CHECK-LABEL: static void by_datatypes(
// CHECK: __typeof__(*a) (*a_grid)[ny][nz] = (void *)a;
// CHECK-NEXT: update self(a_grid[0:nx][ny - 2:1][0:nz], a_grid[0:nx][0:ny][nz - 2:1])
// CHECK-NEXT: }
// CHECK: update device(a_grid[0:nx][0:1][0:nz], a_grid[0:nx][0:ny][0:1]) // the ghosts
// CHECK-NEXT: }
static void by_datatypes(int nx, int ny, int nz) {
  int n = nx * ny * nz;
  double *a = calloc(n, sizeof *a), sum = 0;
  MPI_Datatype side, end;
  MPI_Type_vector(nx, nz, ny * nz, MPI_DOUBLE, &side);
  MPI_Type_vector(nx * ny, 1, nz, MPI_DOUBLE, &end);
  MPI_Type_commit(&side);
  MPI_Type_commit(&end);
#pragma acc data copyin(a[0 : n])
  for (int step = 0; step < 3; step++) {
#pragma acc parallel loop collapse(3)
    for (int i = 1; i < nx - 1; i++)
      for (int j = 1; j < ny - 1; j++)
        for (int k = 1; k < nz - 1; k++)
          a[AT(i, j, k)] += rank + i + j * k;
#pragma acc update self(a[0 : n])
    MPI_Request request;
    MPI_Irecv(&a[AT(0, 0, 0)], 1, side, previous, 1, MPI_COMM_WORLD, &request);
    MPI_Send(&a[AT(0, ny - 2, 0)], 1, side, next, 1, MPI_COMM_WORLD);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_Sendrecv(a + nz - 2, 1, end, next, 0, a, 1, end, previous, 0, MPI_COMM_WORLD,
                 MPI_STATUS_IGNORE);
#pragma acc update device(a[0 : n]) // the ghosts
#pragma acc parallel loop collapse(3) reduction(+ : sum)
    for (int i = 0; i < nx; i++)
      for (int j = 0; j < ny; j++)
        for (int k = 0; k < nz; k++)
          sum += a[AT(i, j, k)] * (i + 2 * j + k);
  }
  report(sum);
  MPI_Type_free(&side);
  MPI_Type_free(&end);
  free(a);
}

struct field {
  int rows, columns;
  double *u;
};

static inline int cell(const struct field *of, int row, int column) {
  return row * (of->columns + 2) + column;
}

// CHECK-LABEL: static void by_hand(
// CHECK: __typeof__(*f.u) (*f_u_grid)[columns + 2] = (void *)f.u;
// CHECK-NEXT: update self(f_u_grid[0:rows][columns:1])
// CHECK: update device(f_u_grid[0:rows][0:1])
static void by_hand(struct field f) {
  int rows = f.rows, columns = f.columns, n = rows * (columns + 2);
  f.u = calloc(n, sizeof *f.u);
  double out[rows], in[rows], sum = 0;
#pragma acc data copyin(f, f.u[0 : n])
  for (int step = 0; step < 3; step++) {
#pragma acc parallel loop reduction(+ : sum)
    for (int i = 0; i < rows; i++)
      for (int j = 1; j <= columns; j++)
        sum += f.u[cell(&f, i, j)] += f.u[cell(&f, i, j - 1)] + rank + i;
#pragma acc update self(f.u[0 : n])
    for (int i = 0; i < rows; i++)
      out[i] = f.u[cell(&f, i, columns)];
    shift(out, in, rows, MPI_DOUBLE);
    for (int i = 0; i < rows; i++)
      f.u[cell(&f, i, 0)] = in[i];
#pragma acc update device(f.u[0 : n])
  }
  report(sum);
  free(f.u);
}

// A run from the end of one row into the next is no column.
// CHECK-LABEL: static void across_rows(
// CHECK-NOT: _grid
// CHECK-LABEL: int main(
static void across_rows(int rows, int columns) {
  int n = rows * columns;
  double *b = calloc(n, sizeof *b), pair[2], sum = 0;
#pragma acc data copyin(b[0 : n])
  for (int step = 0; step < 3; step++) {
#pragma acc parallel loop
    for (int i = 0; i < rows; i++)
      for (int j = 0; j < columns; j++)
        b[i * columns + j] += i + j;
#pragma acc update self(b[0 : n])
    for (int i = 1; i < rows; i++) {
      memcpy(pair, &b[i * columns - 1], 2 * sizeof *b);
      sum += pair[0] * pair[1];
    }
  }
  report(sum);
  free(b);
}

int main(int argc, char **argv) {
  int size;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  next = (rank + 1) % size;
  previous = (rank + size - 1) % size;
  int x = (int)strtol(argv[1], NULL, 10), y = (int)strtol(argv[2], NULL, 10),
      z = (int)strtol(argv[3], NULL, 10);
  by_datatypes(x, y, z);
  by_hand((struct field){x, y, NULL});
  across_rows(y, z);
  MPI_Finalize();
}
