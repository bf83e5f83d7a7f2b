// MPI_Init may load PoCL, through hwloc's plugins, and PoCL must not then hide the program's fault.
// RUN: acc-cc %s -o %t
// RUN: not --crash env -u HWLOC_COMPONENTS %t
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

int main(int count, char **words) {
  /* This holds where those plugins are not installed too. */
  if (!getenv("POCL_SIGFPE_HANDLER"))
    return 1;
  MPI_Init(&count, &words);
  volatile int zero = count - 1;
  printf("%d\n", 7 / zero);
  MPI_Finalize();
}
