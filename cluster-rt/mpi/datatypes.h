/* The bytes that an MPI datatype covers. MPI must be running, and one thread at a time may call. */
#ifndef ACCCLUSTER_MPI_DATATYPES_H
#define ACCCLUSTER_MPI_DATATYPES_H

#include "support/ranges.h"

#include <mpi.h>

/* Bytes relative to a buffer, in the order in which they travel. A piece is never empty, and never
 * starts where the one before it ends. Pieces may overlap. The owner frees `pieces`. */
struct typemap {
  struct range *pieces;
  size_t count, capacity;
  int64_t bytes;
};

/* It costs as much as it has pieces. A count of 0 or less gives none, whatever the type. */
struct typemap datatype_typemap(MPI_Datatype type, int64_t count);

/* Appends the pieces of `count` items that start `at` bytes into the buffer. */
void typemap_add(struct typemap *map, MPI_Datatype type, int64_t at, int64_t count);

/* The range from the lowest of the bytes to the highest. The second takes constant time. */
struct range typemap_hull(const struct typemap *map);
struct range datatype_hull(MPI_Datatype type, int64_t count);

int64_t datatype_extent(MPI_Datatype type);

#endif
