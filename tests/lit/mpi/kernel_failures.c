// An error of the library ends the job with the call's line, under any error handler.
// RUN: acc-cc -O2 %s -o %t
// RUN: not %mpiexec -n 2 %t long fatal 2>&1 | FileCheck --check-prefix=LONG %s
// RUN: not %t long returning 2>&1 | FileCheck --check-prefix=LONG %s
// RUN: not %t operation fatal 2>&1 | FileCheck --check-prefix=OPERATION %s
// RUN: not %t operation returning 2>&1 | FileCheck --check-prefix=OPERATION %s
// RUN: not %t type returning 2>&1 | FileCheck --check-prefix=TYPE %s
// RUN: %t none fatal | FileCheck --check-prefix=KEPT %s
// RUN: %t none returning | FileCheck --check-prefix=KEPT %s
#include <mpi.h>
#include <stdio.h>

int main(int argc, char **argv) {
  int rank, size;
  char mode = argv[1][0];
  MPI_Errhandler chosen = argv[2][0] == 'r' ? MPI_ERRORS_RETURN : MPI_ERRORS_ARE_FATAL, now;
  MPI_Comm ring;
  MPI_Datatype uncommitted;
  MPI_Init(&argc, &argv);
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, chosen);
  MPI_Comm_dup(MPI_COMM_WORLD, &ring);
  MPI_Comm_rank(ring, &rank);
  MPI_Comm_size(ring, &size);
  MPI_Type_contiguous(1, MPI_DOUBLE, &uncommitted);
  double out[8] = {0}, in[4][2];
#pragma acc parallel loop copyin(out) copyout(in)
  for (int i = 0; i < 4; i++) {
    int count = mode == 'l' && i == 2 ? 8 : 2;
    // TYPE: [[# @LINE + 1]]: error: MPI_Send on rank 0 failed:
    MPI_Send(out, count, mode == 't' ? uncommitted : MPI_DOUBLE, (rank + 1) % size, i, ring);
    // LONG: [[# @LINE + 1]]: error: MPI_Recv on rank {{[01]}} got a message that is longer than its count of 2
    MPI_Recv(in[i], 2, MPI_DOUBLE, MPI_ANY_SOURCE, i, ring, MPI_STATUS_IGNORE);
  }
#pragma acc serial copy(out)
  // OPERATION: [[# @LINE + 1]]: error: MPI_Allreduce on rank 0 failed:
  MPI_Allreduce(MPI_IN_PLACE, out, 8, MPI_DOUBLE, mode == 'o' ? MPI_BXOR : MPI_SUM, ring);
  // KEPT-COUNT-2: the handler is as it was
  for (int i = 0; i < 2; i++) {
    MPI_Comm_get_errhandler(i ? ring : MPI_COMM_WORLD, &now);
    puts(now == chosen ? "the handler is as it was" : "the handler has changed");
  }
  MPI_Type_free(&uncommitted);
  MPI_Finalize();
}
