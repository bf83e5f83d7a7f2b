// A rank takes a device by its rank on the node, unless the program or the user chooses.
// RUN: acc-cc %s -o %t
// DEFINE: %{two} = env ACC_DEVICE_TYPE=cpu POCL_DEVICES="pthread pthread"
// DEFINE: %{numbers} = sort | tr -d '\n' | grep -x
// RUN: %{two} %mpiexec -n 3 %t | %{numbers} '0:0/2 1:1/2 2:0/2 '
// RUN: %{two} %mpiexec -n 3 env -u MPI_LOCALRANKID -u OMPI_COMM_WORLD_LOCAL_RANK -u SLURM_LOCALID %t \
// RUN:   | %{numbers} '0:0/2 1:1/2 2:0/2 '
// RUN: %{two} SLURM_LOCALID=3 %t | %{numbers} '0:1/2 '
// RUN: %{two} %mpiexec -n 3 %t choose | %{numbers} '0:1/2 1:0/2 2:1/2 '
// RUN: %{two} ACC_DEVICE_NUM=1 %mpiexec -n 2 %t choose | %{numbers} '0:1/2 1:1/2 '
#include <mpi.h>
#include <openacc.h>
#include <stdio.h>

int main(int argc, char **argv) {
  int rank = 0;
  char line[32];
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  if (argc > 1)
    acc_set_device_num(rank + 1, acc_device_nvidia);
  acc_init(acc_device_nvidia);
  snprintf(line, sizeof line, "%d:%d/%d \n", rank, acc_get_device_num(acc_device_nvidia),
           acc_get_num_devices(acc_device_nvidia));
  fputs(line, stdout);
  MPI_Finalize();
}
