/* Which bytes each kind of collective reads and writes on this rank. Each function adds them to a
 * new transit. An argument that MPI ignores on this rank is not looked at. */
#ifndef ACCCLUSTER_MPI_COLLECTIVE_BUFFERS_H
#define ACCCLUSTER_MPI_COLLECTIVE_BUFFERS_H

#include "mpi/transit.h"

/* A buffer's part for each rank. Without `counts`, they have `count` items each and are adjacent.
 */
struct parts {
  int count;
  MPI_Datatype type;
  const int *counts, *places; /* places count items, or bytes where there are `types` */
  const MPI_Datatype *types;
  const MPI_Aint *addresses; /* for `places` */
};

void describe_broadcast(struct transit *transit, struct parts data, int root, MPI_Comm comm);
void describe_gather(struct transit *transit, struct parts out, struct parts in, int root,
                     MPI_Comm comm);
void describe_scatter(struct transit *transit, struct parts out, struct parts in, int root,
                      MPI_Comm comm);
void describe_allgather(struct transit *transit, struct parts out, struct parts in, MPI_Comm comm);
void describe_alltoall(struct transit *transit, struct parts out, struct parts in, MPI_Comm comm);

void describe_reduce(struct transit *transit, struct parts data, int root, MPI_Comm comm);
void describe_allreduce(struct transit *transit, struct parts data);
void describe_exscan(struct transit *transit, struct parts data, MPI_Comm comm);
/* It needs no `places`. */
void describe_reduce_scatter(struct transit *transit, struct parts data, MPI_Comm comm);

/* With `sends_one`, all neighbours get the first part of `out`. */
void describe_neighbours(struct transit *transit, struct parts out, struct parts in, bool sends_one,
                         MPI_Comm comm);

#endif
