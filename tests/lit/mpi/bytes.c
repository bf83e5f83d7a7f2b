// Only a message's own bytes cross the bus, and one array's receives arrive in one transfer.
// RUN: acc-cc %s -o %t
// RUN: env ACCCLUSTER_STATS=%t.json %mpiexec -n 2 %t
// RUN: %stats %t.json.1 'bytes.from_device == 4096' 'transfers.from_device == 2' \
// RUN:   'bytes.to_device == 4096' 'transfers.to_device == 1'
#include <mpi.h>

enum { N = 256 };
static double u[N][N];

int main(int argc, char **argv) {
  int rank = 0;
  double sum = 0;
  MPI_Datatype column;
  MPI_Request requests[4];
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Type_vector(N, 1, N, MPI_DOUBLE, &column);
  MPI_Type_commit(&column);
#pragma acc data create(u)
  {
#pragma acc parallel loop collapse(2) async
    for (int i = 0; i < N; i++)
      for (int j = 0; j < N; j++)
        u[i][j] = rank * j;
#pragma acc host_data use_device(u)
    for (int side = 0; side < 2; side++) {
      MPI_Irecv(&u[0][side * (N - 1)], 1, column, !rank, side, MPI_COMM_WORLD, &requests[side]);
      MPI_Isend(&u[0][1 + side], 1, column, !rank, side, MPI_COMM_WORLD, &requests[2 + side]);
    }
    MPI_Type_free(&column);
    MPI_Waitall(4, requests, (MPI_Status[4]){0});
#pragma acc parallel loop reduction(+ : sum)
    for (int i = 0; i < N; i++)
      sum += u[i][0] + 10 * u[i][N - 1];
  }
  MPI_Finalize();
  return sum != !rank * 21 * N;
}
