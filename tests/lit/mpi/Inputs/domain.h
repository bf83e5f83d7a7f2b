#ifndef DOMAIN_H
#define DOMAIN_H

#include <mpi.h>

struct domain {
  int nx, ny, width, cells, next, previous;
  double *u, *v;
  MPI_Datatype column;
};

#define CELL(d, i, j) ((i) * (d)->width + (j))
#define AT(a, d, i, j) (a)[CELL(d, i, j)]

#endif
