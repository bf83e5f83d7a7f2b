// A buffer counts as an access of its own bytes, on the host or on the device.
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: acc-cc --instrument %s -o program
// RUN: env ACCCLUSTER_STATS=stats %mpiexec -n 2 ./program
// DEFINE: %{query} = python3 %S/../recording/Inputs/query.py
// DEFINE: %{reads} = "SELECT name, writer_side, reader_side, stale, bytes_read FROM reads ORDER BY 1, 2, 3"
// RUN: %{query} run.db %{reads} | FileCheck --check-prefix=SENDER --match-full-lines %s
// SENDER: a device host 1 64
// SENDER-NEXT: b device device 0 64
// RUN: %{query} run.1.db %{reads} | FileCheck --check-prefix=RECEIVER --match-full-lines %s
// RECEIVER: a host device 1 64
// RUN: %{query} run.1.db "SELECT clause, uploads, uploaded_bytes FROM transfers" | grep -x 'message 1 64'
// RUN: %stats stats.1 'bytes.to_device == 64'
//
// RUN: %exits 3 %mpiexec -n 2 ./program abort
// RUN: %{query} run.1.db.partial "SELECT ending FROM run" | grep -x error
#include <mpi.h>

enum { N = 8 };
static double a[N][N], b[N][N];

int main(int argc, char **argv) {
  int rank = 0;
  double sum = 0;
  MPI_Datatype column;
  MPI_Request request;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Type_vector(N, 1, N, MPI_DOUBLE, &column);
  MPI_Type_commit(&column);
#pragma acc enter data create(a, b)
  if (argc > 1 && rank == 1)
    MPI_Abort(MPI_COMM_WORLD, 3);
  if (rank == 1)
    MPI_Irecv(a, 3 * N, MPI_DOUBLE, 0, 0, MPI_COMM_WORLD, &request);
#pragma acc parallel loop collapse(2)
  for (int i = 0; i < N; i++)
    for (int j = 0; j < N; j++)
      a[i][j] = b[i][j] = 1;
  if (rank == 0) {
    MPI_Send(&a[0][2], 1, column, 1, 0, MPI_COMM_WORLD);
#pragma acc host_data use_device(b)
    MPI_Ssend(b, 1, column, 1, 1, MPI_COMM_WORLD);
  } else {
    /* The short message lands after the kernel, though its receive came before. */
    MPI_Wait(&request, MPI_STATUS_IGNORE);
#pragma acc host_data use_device(b)
    MPI_Recv(b, 1, column, 0, 1, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
#pragma acc parallel loop reduction(+ : sum)
    for (int j = 0; j < N; j++)
      sum += a[0][j] + a[1][j];
  }
  MPI_Type_free(&column);
  MPI_Finalize();
}
