// Each rank of a program that starts MPI itself has a database of its own.
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: env MPICH_CC=acc-cc OMPI_CC=acc-cc %mpicc --instrument %s -o program
// RUN: %mpiexec -n 2 ./program
// DEFINE: %{show} = "SELECT rank, rank_count, uploaded_bytes FROM run, transfers"
// RUN: %query run.db %{show} | grep -x '0 2 4'
// RUN: %query run.1.db %{show} | grep -x '1 2 8'
#include <mpi.h>

int main(int argc, char **argv) {
  int rank = 0, a[2] = {0};
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
#pragma acc enter data copyin(a[0:rank + 1])
  MPI_Finalize();
}
