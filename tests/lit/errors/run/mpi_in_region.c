// RUN: acc-cc -O2 %s -o %t
// RUN: %exits 1 %t early 2>&1 | FileCheck --check-prefix=EARLY %s
// RUN: not %mpiexec -n 2 %t rank 2>&1 | FileCheck --check-prefix=RANK %s
// RUN: not %t tag 2>&1 | FileCheck --check-prefix=TAG %s
// RUN: not %t absent 2>&1 | FileCheck --check-prefix=ABSENT %s
// RUN: not %t partly 2>&1 | FileCheck --check-prefix=PARTLY %s
// RUN: not %t own 2>&1 | FileCheck --check-prefix=OWN %s
// RUN: not env ACCCLUSTER_MPI_TIMEOUT=1 %t wait 2>&1 | FileCheck --check-prefix=WAIT %s
// RUN: not env ACCCLUSTER_MPI_TIMEOUT=1 %mpiexec -n 2 %t barrier 2>&1 | FileCheck --check-prefix=BARRIER %s
// RUN: not env ACCCLUSTER_DEVICE_MEMORY=1M %t crowd 2>&1 | FileCheck --check-prefix=CROWD %s
#include <mpi.h>
#include <stdlib.h>
#include <unistd.h>

int main(int argc, char **argv) {
  char mode = argv[1][0];
  int rank = 0, *present = calloc(20, sizeof(int)), *absent = calloc(20, sizeof(int));
  if (mode != 'e') {
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  }
  if (rank == 1)
    sleep(100);
  // CROWD: [[# @LINE + 1]]: error: 100000 iterations of this loop call MPI
#pragma acc parallel loop copy(present[0:10])
  for (int i = 0; i < (mode == 'c' ? 100000 : 3); i++) {
    int own[2] = {i, i};
    // EARLY: [[# @LINE + 4]]: error: MPI_Send must come between the program's MPI_Init and MPI_Finalize
    // RANK: [[# @LINE + 3]]: error: MPI_Send on rank 0 names rank 2, but its communicator has ranks 0 to 1
    // TAG: [[# @LINE + 2]]: error: MPI_Send on rank 0 has tag -5
    // OWN: [[# @LINE + 1]]: error: MPI_Send on rank 0 has 1000 items, more than its private variable holds
    MPI_Send(own, mode == 'o' ? 1000 : 2, MPI_INT, 2 * (mode == 'r'), -5 * (mode == 't'),
             MPI_COMM_WORLD);
    // ABSENT: [[# @LINE + 2]]: error: MPI_Recv on rank 0 has a buffer of 8 bytes that is not on the device
    if (mode == 'a')
      MPI_Recv(absent, 2, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    // WAIT: [[# @LINE + 2]]: error: rank 0 has waited 1 s in MPI_Recv for a message from rank 0 with tag 7, the first of 3
    if (mode == 'w')
      MPI_Recv(own, 2, MPI_INT, 0, 7 + i, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  }
#pragma acc parallel copy(present[0:10])
  {
#pragma acc loop
    for (int i = 0; i < 10; i++)
      present[i] = i;
    // PARTLY: [[# @LINE + 2]]: error: MPI_Bcast on rank 0 has a buffer of 24 bytes that is only partly on the device
    if (mode == 'p')
      MPI_Bcast(present + 5, 6, MPI_INT, 0, MPI_COMM_WORLD);
    // BARRIER: [[# @LINE + 1]]: error: rank 0 has waited 1 s in MPI_Barrier
    MPI_Barrier(MPI_COMM_WORLD);
  }
}
