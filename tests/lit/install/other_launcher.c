// The other MPI's launcher sets its own variables, and MPI then starts each process alone.
// RUN: acc-cc %s -o %t && acc-cc -DOWN_MPI %s -o %t.own
// DEFINE: %{other} = bash %S/Inputs/other_launcher.sh
// RUN: %exits error %{other} 3 %t | FileCheck %s --implicit-check-not ran
// RUN: %exits error %{other} 3 %t.own | FileCheck %s --implicit-check-not ran
// CHECK: acccluster: error: the launcher started 3 processes, but they cannot reach each other,
// CHECK-SAME: because it belongs to another MPI; acccluster was built with {{MPICH|Open MPI}}

// One process loses nothing by it.
// RUN: %{other} 1 %t | grep ran
// RUN: %{other} 1 %t.own | grep ran

// Nor does a job of one rank inside a batch system's larger one.
// RUN: env SLURM_STEP_NUM_TASKS=4 SLURM_PROCID=0 %mpiexec -n 1 %t.own | grep ran
#include <mpi.h>
#include <stdio.h>

int main(void) {
#ifdef OWN_MPI
  MPI_Init(NULL, NULL);
  MPI_Finalize();
#endif
  puts("ran");
}
