#include "link/link.h"

#include "link/endings.h"
#include "link/foreign.h"
#include "link/last_thread.h"
#include "link/launcher.h"

struct link link_start(void) {
  bool program_has_mpi = program_starts_mpi();
  endings_start(program_has_mpi);
  if (!program_has_mpi)
    warn_of_lone_tasks();
  last_thread_watch();
  struct link link =
      launcher_has_other_ranks() && !program_has_mpi ? mpi_link_start() : direct_link_start();
  last_thread_adopt();
  return link;
}
