#include <mpi.h>

#pragma acc routine seq
void shift(const int *from, int *to, int count, int rank, int size) {
  MPI_Sendrecv(from, count, MPI_INT, (rank + 1) % size, count, to, count, MPI_INT,
               (rank + size - 1) % size, count, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}
