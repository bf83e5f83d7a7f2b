/* Joins an MPI job, and gives this rank its role. */
#include "link/convoy.h"
#include "link/engine.h"
#include "link/foreign.h"
#include "link/launcher.h"
#include "link/messages.h"
#include "link/node.h"
#include "link/roles.h"
#include "support/threads.h"

#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/* MPI_Init leaves stdout unbuffered, which makes printing ten times slower. */
static void buffer_stdout(void) {
  static char buffer[BUFSIZ];
  setvbuf(stdout, buffer, isatty(STDOUT_FILENO) ? _IOLBF : _IOFBF, sizeof buffer);
}

struct link mpi_link_start(void) {
  int provided = MPI_THREAD_SINGLE, rank = 0, rank_count = 0;
  struct loan loan;
  thread_lend(&loan, TO_START_THREADS);
  /* Not MPI_Init_thread, which takes its caller for the program. */
  PMPI_Init_thread(NULL, NULL, MPI_THREAD_SERIALIZED, &provided);
  thread_take_back(&loan);
  refuse_foreign_launcher();
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &rank_count);
  if (provided < MPI_THREAD_SERIALIZED) {
    if (rank == 0)
      fputs("acccluster: error: this MPI library lacks MPI_THREAD_SERIALIZED; use one built with "
            "threads\n",
            stderr);
    leave_mpi();
    _exit(rank == 0 ? EXIT_FAILURE : EXIT_SUCCESS);
  }
  uint64_t job = launcher_job();
  PMPI_Bcast(&job, 1, MPI_UINT64_T, 0, MPI_COMM_WORLD);
  engine_start((struct seat){rank, node_join(), job, exchange_parcels});
  launcher_hide();
  if (rank == 0) {
    buffer_stdout();
    return root_start(rank_count);
  }
  worker_serve(rank);
  leave_mpi();
  fflush(NULL);
  /* The launcher ORs the ranks' statuses, so rank 0 alone decides the job's. */
  _exit(EXIT_SUCCESS);
}
