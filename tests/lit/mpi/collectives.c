// Device pointers in the collectives: blocking or not, in place or not, and between two groups.
// RUN: acc-cc %s -o %t
// RUN: %t
// RUN: %mpiexec -n 3 %t
// RUN: acc-cc --instrument %s -o %t.recorder
// RUN: env ACCCLUSTER_DB=%t.db %mpiexec -n 2 %t.recorder
#include "Inputs/twice.h"

static int blocks, in_place, root, is_root;
static MPI_Comm comm;
static const int places[MOST_RANKS] = {30, 2, 17, 9}, counts[MOST_RANKS] = {3, 0, 5, 2};
static const int fives[MOST_RANKS] = {5, 5, 5, 5}, bytes[MOST_RANKS] = {200, 8, 120, 60};

// NOLINTBEGIN(clang-analyzer-optin.mpi.*): it does not know all of these calls.
#define CASE(name, twin, ...)                                                                      \
  static void run_##name(int *a, int *b) {                                                         \
    MPI_Request request = MPI_REQUEST_NULL;                                                        \
    blocks ? MPI_##name(__VA_ARGS__, comm) : MPI_##twin(__VA_ARGS__, comm, &request);              \
    MPI_Wait(&request, MPI_STATUS_IGNORE);                                                         \
  }
#define ALL (in_place ? MPI_IN_PLACE : a)
#define AT_ROOT(buffer) (in_place && is_root ? MPI_IN_PLACE : (buffer))
#define INTS ((MPI_Datatype[]){MPI_INT, strided, MPI_INT, strided})
#define FAR ((MPI_Aint[]){200, 8, 120, 60})

CASE(Bcast, Ibcast, rank % 2 ? a : b, 2, shuffled, root)
CASE(Gather, Igather, AT_ROOT(a), 5, strided, b, 1, shuffled, root)
CASE(Gatherv, Igatherv, AT_ROOT(a), counts[rank], MPI_INT, b, counts, places, strided, root)
CASE(Scatter, Iscatter, a, 1, shuffled, AT_ROOT(b), 5, strided, root)
CASE(Scatterv, Iscatterv, a, counts, places, strided, AT_ROOT(b), counts[rank], MPI_INT, root)
CASE(Allgather, Iallgather, ALL, 5, MPI_INT, b, 1, shuffled)
CASE(Allgatherv, Iallgatherv, ALL, counts[rank], strided, b, counts, places, MPI_INT)
CASE(Alltoall, Ialltoall, ALL, 1, shuffled, b, 5, strided)
CASE(Alltoallv, Ialltoallv, ALL, fives, places, strided, b, fives, places, MPI_INT)
CASE(Alltoallw, Ialltoallw, ALL, fives, bytes, INTS, b, fives, bytes, INTS)
CASE(Reduce, Ireduce, AT_ROOT(a), b, 7, MPI_INT, MPI_SUM, root)
CASE(Allreduce, Iallreduce, ALL, b + 1, 7, MPI_2INT, MPI_MAXLOC)
CASE(Scan, Iscan, ALL, b, 7, MPI_INT, MPI_SUM)
CASE(Exscan, Iexscan, ALL, b, 7, MPI_INT, MPI_SUM)
CASE(Reduce_scatter, Ireduce_scatter, a, b, counts, MPI_INT, MPI_SUM)
CASE(Reduce_scatter_block, Ireduce_scatter_block, ALL, b, 4, MPI_INT, MPI_SUM)
CASE(Neighbor_allgather, Ineighbor_allgather, a, 5, strided, b, 1, shuffled)
CASE(Neighbor_allgatherv, Ineighbor_allgatherv, a, 1, shuffled, b, fives, places, MPI_INT)
CASE(Neighbor_alltoall, Ineighbor_alltoall, a, 5, strided, b, 1, shuffled)
CASE(Neighbor_alltoallv, Ineighbor_alltoallv, a, fives, places, strided, b, fives, places, MPI_INT)
CASE(Neighbor_alltoallw, Ineighbor_alltoallw, a, fives, FAR, INTS, b, fives, FAR, INTS)
// NOLINTEND(clang-analyzer-optin.mpi.*)

static void run_even_cases(void) {
  TWICE(run_Bcast);
  TWICE(run_Gather);
  TWICE(run_Scatter);
  TWICE(run_Allgather);
  TWICE(run_Alltoall);
  TWICE(run_Alltoallv);
#ifdef OPEN_MPI
  if (size > 1) /* 4.1 takes a lone rank's places for items, not bytes */
#endif
    TWICE(run_Alltoallw);
  TWICE(run_Reduce);
  TWICE(run_Allreduce);
}

static void run_in_one_group(void) {
  comm = WORLD;
  root = size - 1;
  is_root = rank == root;
  run_even_cases();
  TWICE(run_Gatherv);
  TWICE(run_Scatterv);
  if (size > 1) /* MPICH 4.0 ignores the place of a lone rank's part */
    TWICE(run_Allgatherv);
  TWICE(run_Scan);
  TWICE(run_Exscan);
  TWICE(run_Reduce_scatter);
  TWICE(run_Reduce_scatter_block);
}

/* Rank 0 is one group. The root is the first of the other. */
static void run_in_two_groups(void) {
  MPI_Comm own;
  MPI_Comm_split(WORLD, rank > 0, rank, &own);
  MPI_Intercomm_create(own, 0, WORLD, rank ? 0 : 1, 0, &comm);
  root = rank == 0 ? 0 : rank == 1 ? MPI_ROOT : MPI_PROC_NULL;
  run_even_cases();
  MPI_Comm_free(&comm);
  MPI_Comm_free(&own);
}

static void run_with_neighbours(void) {
  TWICE(run_Neighbor_allgather);
  TWICE(run_Neighbor_allgatherv);
  TWICE(run_Neighbor_alltoall);
  TWICE(run_Neighbor_alltoallv);
  TWICE(run_Neighbor_alltoallw);
  MPI_Comm_free(&comm);
}

int main(void) {
  begin();
  for (blocks = 0; blocks < 2; blocks++) {
    for (in_place = 1; in_place >= 0; in_place--)
      run_in_one_group();
    in_place = 0;
    if (size > 1)
      run_in_two_groups();
    MPI_Cart_create(WORLD, 1, &size, (int[]){0}, 0, &comm);
    run_with_neighbours();
    MPI_Dist_graph_create_adjacent(WORLD, 1, &previous, MPI_UNWEIGHTED, 1, &next, MPI_UNWEIGHTED,
                                   MPI_INFO_NULL, 0, &comm);
    run_with_neighbours();
  }
  return end();
}
