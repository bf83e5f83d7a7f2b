#include "link/foreign.h"

#include "link/launcher.h"

#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#ifdef OPEN_MPI
static const char library[] = "Open MPI", launcher[] = "mpiexec.openmpi", slurm_plugin[] = "pmix";
#else
static const char library[] = "MPICH", launcher[] = "mpiexec.mpich", slurm_plugin[] = "pmi2";
#endif

/* The outcome decides, and not the launcher's make: an MPI can be built to work with others'. */
void refuse_foreign_launcher(void) {
  int rank_count = 0;
  PMPI_Comm_size(MPI_COMM_WORLD, &rank_count);
  if (rank_count > 1 || !launcher_promises_other_ranks())
    return;
  bool is_first = launcher_rank() == 0;
  if (is_first)
    fprintf(stderr,
            "acccluster: error: the launcher started %d processes, but they cannot reach each "
            "other, because it belongs to another MPI; acccluster was built with %s, so use that "
            "one's launcher (%s on Debian)\n",
            launcher_rank_count(), library, launcher);
  PMPI_Finalize();
  fflush(NULL);
  /* If another failed, the launcher might end the first before it has spoken. */
  _exit(is_first ? EXIT_FAILURE : EXIT_SUCCESS);
}

void warn_of_lone_tasks(void) {
  if (launcher_is_bare_slurm() && launcher_rank() == 0)
    fprintf(stderr,
            "acccluster: warning: srun started %d tasks without MPI, so each runs the whole "
            "program; give it --mpi=%s, or set ACCCLUSTER_MPI=program if that is meant\n",
            launcher_rank_count(), slurm_plugin);
}
