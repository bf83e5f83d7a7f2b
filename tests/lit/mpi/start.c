// Every rank runs main if the program's own code starts MPI, wherever that code is.
// RUN: rm -rf %t && mkdir %t && cd %t
// DEFINE: %{both} = sort | FileCheck --check-prefix=BOTH %s
// BOTH: rank 0 has 0
// BOTH-NEXT: rank 1 has 1
// RUN: acc-cc -c %s -o main.o
// RUN: env MPICH_CC=acc-cc OMPI_CC=acc-cc %mpicc main.o %S/Inputs/starter.c -o files
// RUN: %mpiexec -n 2 ./files | %{both}
// RUN: %mpicc -c %S/Inputs/starter.c && ar rc libstatic.a starter.o
// RUN: acc-cc main.o -L. -lstatic -o archive
// RUN: %mpiexec -n 2 ./archive | %{both}
// RUN: acc-cc -shared -fPIC %S/Inputs/starter.c -o libours.so
// RUN: acc-cc main.o ./libours.so -o ours
// RUN: %mpiexec -n 2 ./ours | %{both}
//
// Another compiler's library may merely mention MPI_Init.
// RUN: %mpicc -shared -fPIC %S/Inputs/starter.c -o libtheirs.so
// RUN: acc-cc main.o ./libtheirs.so -o theirs
// RUN: %exits error %mpiexec -n 2 ./theirs | FileCheck --check-prefix=UNFORESEEN %s
// RUN: %exits error env ACCCLUSTER_MPI=runtime %mpiexec -n 2 ./files \
// RUN:   | FileCheck --check-prefix=UNFORESEEN %s
// UNFORESEEN: MPI_Init_thread: error: {{.*}} set ACCCLUSTER_MPI=program
// RUN: env ACCCLUSTER_MPI=Program %mpiexec -n 2 ./theirs | %{both}
// RUN: %exits error env ACCCLUSTER_MPI=maybe ./files | grep 'auto, program, runtime'
//
// Each rank has its own statistics and timeline.
// RUN: env ACCCLUSTER_STATS=stats ACCCLUSTER_TRACE=trace %mpiexec -n 2 ./files
// RUN: not test -e stats
// RUN: %stats stats.0 'bytes.to_device == 4'
// RUN: %stats stats.1 'bytes.to_device == 8'
// RUN: grep '"pid":1,.*"rank 1"' trace.1
// RUN: env ACCCLUSTER_STATS=- %mpiexec -n 2 ./files 2>&1 >/dev/null | FileCheck --check-prefix=TABLE %s
// TABLE: acccluster statistics
// TABLE: from device
// TABLE: acccluster statistics
#include <stdio.h>

int start(void);
void stop(void);

int main(void) {
  int rank = start(), a[2] = {rank, rank};
#pragma acc data copyin(a[0:rank + 1])
  {
    a[0] = -1;
#pragma acc update self(a[0:1])
  }
  char line[32];
  snprintf(line, sizeof line, "rank %d has %d\n", rank, a[0]);
  fputs(line, stdout);
  stop();
}
