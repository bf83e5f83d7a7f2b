/* The MPI calls whose buffers the runtime follows. The compiler leaves those arguments to the
 * runtime's own account of them, and the advisor reads their ranges from the source. */
#ifndef ACCCLUSTER_MPI_BUFFERS_H
#define ACCCLUSTER_MPI_BUFFERS_H

/* The names have spaces between them. `arguments` has a letter for each of the first ones:
 *   r w u   a buffer that is read, written, or perhaps both, of the next count and datatype
 *   R U     the same, with a range that those do not give
 *   n t     such a count, and such a datatype
 *   -       anything else
 * A call that makes a request has that last. */
static const struct acc_mpi_calls {
  const char *blocking, *requesting, *arguments;
} acc_mpi_calls[] = {
    {"MPI_Send MPI_Bsend MPI_Rsend MPI_Ssend",
     "MPI_Isend MPI_Ibsend MPI_Irsend MPI_Issend MPI_Send_init MPI_Bsend_init MPI_Rsend_init "
     "MPI_Ssend_init",
     "rnt"},
    {"MPI_Recv MPI_Mrecv", "MPI_Irecv MPI_Imrecv MPI_Recv_init", "wnt"},
    {"MPI_Sendrecv", "", "rnt--wnt"},
    {"MPI_Sendrecv_replace MPI_Bcast", "MPI_Ibcast", "unt"},
    {"MPI_Reduce MPI_Allreduce MPI_Scan MPI_Exscan",
     "MPI_Ireduce MPI_Iallreduce MPI_Iscan MPI_Iexscan", "runt"},
    {"MPI_Reduce_scatter MPI_Reduce_scatter_block", "MPI_Ireduce_scatter MPI_Ireduce_scatter_block",
     "RU"},
    {"MPI_Gather MPI_Gatherv MPI_Allgather MPI_Allgatherv MPI_Neighbor_allgather "
     "MPI_Neighbor_allgatherv",
     "MPI_Igather MPI_Igatherv MPI_Iallgather MPI_Iallgatherv MPI_Ineighbor_allgather "
     "MPI_Ineighbor_allgatherv",
     "rntU"},
    {"MPI_Scatter", "MPI_Iscatter", "R--wnt"},
    {"MPI_Scatterv", "MPI_Iscatterv", "R---wnt"},
    {"MPI_Alltoall MPI_Neighbor_alltoall", "MPI_Ialltoall MPI_Ineighbor_alltoall", "R--U"},
    {"MPI_Alltoallv MPI_Alltoallw MPI_Neighbor_alltoallv MPI_Neighbor_alltoallw",
     "MPI_Ialltoallv MPI_Ialltoallw MPI_Ineighbor_alltoallv MPI_Ineighbor_alltoallw", "R---U"},
};

#endif
