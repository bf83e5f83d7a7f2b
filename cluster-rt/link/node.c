#include "link/node.h"

#include "link/waiting.h"

#include <mpi.h>

int node_join(void) {
  MPI_Comm node;
  int rank = 0, count = 0;
  PMPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
  PMPI_Comm_rank(node, &rank);
  PMPI_Comm_size(node, &count);
  PMPI_Comm_free(&node);
  waiting_begin(count);
  return rank;
}
