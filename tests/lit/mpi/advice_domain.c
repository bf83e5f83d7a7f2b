// The sizes are members of a structure, and the subscripts come from a header's macros.
// RUN: env CPATH=%S %fixed %s %t | FileCheck %s
// ranks: 2 3
// record: 9 14
// verify: 3 2 | 12 5
#include "Inputs/domain.h"

#include <stdio.h>
#include <stdlib.h>

static void set_up(struct domain *d, int nx, int ny) {
  d->nx = nx;
  d->ny = ny;
  // A member whose address is given away no longer has the value that was stored in it.
  MPI_Bcast(&d->ny, 1, MPI_INT, 0, MPI_COMM_WORLD);
  d->width = d->ny + 2;
  d->cells = nx * d->width;
  d->u = calloc(d->cells, sizeof *d->u);
  d->v = calloc(d->cells, sizeof *d->v);
  MPI_Type_vector(d->nx, 1, d->width, MPI_DOUBLE, &d->column);
  MPI_Type_commit(&d->column);
}

// CHECK-LABEL: static void exchange(
// CHECK: __typeof__(*f) (*f_grid)[d->width] = (void *)f;
// CHECK-NEXT: update self(f_grid[0:d->nx][d->width - 2:1])
// CHECK: update device(f_grid[0:d->nx][0:1])
static void exchange(const struct domain *d, double *f) {
  int count = d->cells;
#pragma acc update self(f[0 : count])
  MPI_Sendrecv(&AT(f, d, 0, d->ny), 1, d->column, d->next, 0, &AT(f, d, 0, 0), 1, d->column,
               d->previous, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
#pragma acc update device(f[0 : count])
}

static double sweep(struct domain d, double *f, int seed) {
  double sum = 0;
#pragma acc parallel loop present(f[0 : d.cells]) reduction(+ : sum)
  for (int i = 0; i < d.nx; i++)
    for (int j = 1; j <= d.ny; j++)
      sum += AT(f, &d, i, j) += AT(f, &d, i, j - 1) + seed + i;
  return sum;
}

int main(int argc, char **argv) {
  int rank, size;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  struct domain d;
  d.next = (rank + 1) % size;
  d.previous = (rank + size - 1) % size;
  int nx = (int)strtol(argv[1], NULL, 10), ny = rank ? 0 : (int)strtol(argv[2], NULL, 10);
  set_up(&d, nx, ny);
  double *u = d.u, *v = d.v, sum = 0;
#pragma acc data copyin(u[0 : d.cells], v[0 : d.cells])
  for (int step = 0; step < 3; step++) {
    sum += sweep(d, u, rank) + sweep(d, v, step);
    exchange(&d, u);
    exchange(&d, v);
  }
  MPI_Allreduce(MPI_IN_PLACE, &sum, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
  if (rank == 0)
    printf("%.0f\n", sum);
  MPI_Type_free(&d.column);
  MPI_Finalize();
}
