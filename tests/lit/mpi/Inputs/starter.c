#include <mpi.h>

int start(void) {
  int has_started = 0, provided = 0, rank = 0;
  MPI_Initialized(&has_started);
  if (!has_started)
    MPI_Init_thread(0, 0, MPI_THREAD_FUNNELED, &provided);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  return rank;
}

void stop(void) { MPI_Finalize(); }
