// One rank's error ends the whole job, while the other waits for it.
// RUN: acc-cc %s -o %t
// RUN: %exits error %mpiexec -n 2 %t absent | FileCheck --check-prefix=ABSENT %s
// RUN: %exits error %mpiexec -n 2 %t long | FileCheck --check-prefix=LONG %s
// RUN: %exits error %mpiexec -n 2 %t gone | FileCheck --check-prefix=GONE %s
// RUN: %exits error %mpiexec -n 2 %t queued | FileCheck --check-prefix=QUEUED %s
// RUN: %exits 7 %mpiexec -n 2 %t abort | FileCheck --check-prefix=ABORT %s
// RUN: %exits error %mpiexec -n 2 %t file | FileCheck --check-prefix=FILE %s
// RUN: %exits error %t touch | FileCheck --check-prefix=TOUCH %s
#include <assert.h>
#include <mpi.h>
#include <openacc.h>
#include <stdio.h>
#include <string.h>

static int a[8], zeros[8];

static void go_wrong(const char *how) {
  int last = 5;
  MPI_Request request;
  if (!strcmp(how, "absent")) {
// ABSENT: errors.c:[[@LINE+1]]: error: 'a[0:8]' is not on the device
#pragma acc update self(a)
  }
// LONG: MPI_Send: error: a buffer that spans 4000000000 bytes is only partly in the 32 of 'a[0:8]'
// LONG-NEXT: errors.c:[[@LINE+1]]: note: 'a[0:8]' was made present here
#pragma acc enter data copyin(a)
  if (!strcmp(how, "long"))
    MPI_Send(acc_deviceptr(a), 1000000000, MPI_INT, 0, 0, MPI_COMM_WORLD);
  // FILE: MPI_File_write_at: error: only point-to-point and collective calls take a device pointer
  if (!strcmp(how, "file"))
    MPI_File_write_at(MPI_FILE_NULL, 0, acc_deviceptr(a), 8, MPI_INT, MPI_STATUS_IGNORE);
  // TOUCH: error: the host used a device pointer as memory
  if (!strcmp(how, "touch"))
    MPI_Reduce_local(acc_deviceptr(a), zeros, 8, MPI_INT, MPI_SUM);
  // ABORT: last words
  if (!strcmp(how, "abort")) {
    puts("last words");
    MPI_Abort(MPI_COMM_WORLD, 7);
  }
  if (!strcmp(how, "queued")) {
#pragma acc parallel loop async
    for (int i = 0; i < 8; i++)
      // QUEUED: errors.c:[[@LINE+1]]: error:
      assert(a[i] + i < last);
    return;
  }
  // GONE: MPI_Irecv: error: the device pointer {{.*}} leads to no data
  MPI_Irecv(acc_deviceptr(a), 8, MPI_INT, 0, 0, MPI_COMM_SELF, &request);
#pragma acc exit data delete(a)
  MPI_Send(zeros, 8, MPI_INT, 0, 0, MPI_COMM_SELF);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
}

int main(int argc, char **argv) {
  int rank = 0, size = 0;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  if (rank == size - 1)
    go_wrong(argv[1]);
  else
    MPI_Recv(a, 8, MPI_INT, 1, 1, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  MPI_Finalize();
}
