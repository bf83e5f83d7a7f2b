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

// Slurm's tasks with no MPI plugin get one warning. Their children get none.
// DEFINE: %{task} = env SLURM_STEP_NUM_TASKS=4 SLURM_PROCID=0
// DEFINE: %{srun} = sh -c 'SLURM_TASK_PID=$$ exec "$0"'
// RUN: %{task} %{srun} %t 2>&1 | grep 'warning: srun started 4 tasks without MPI'
// RUN: %{task} SLURM_PROCID=1 %{srun} %t 2>&1 | count 1
// RUN: %{task} ACCCLUSTER_MPI=program %{srun} %t 2>&1 | count 1
// RUN: %{task} SLURM_TASK_PID=1 %t 2>&1 | count 1
#include <mpi.h>
#include <stdio.h>

int main(void) {
#ifdef OWN_MPI
  MPI_Init(NULL, NULL);
  MPI_Finalize();
#endif
  puts("ran");
}
