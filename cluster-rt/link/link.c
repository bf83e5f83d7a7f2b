#include "link/link.h"

#include "link/endings.h"
#include "link/launcher.h"

struct link link_start(void) {
  bool program_has_mpi = program_starts_mpi();
  endings_start(program_has_mpi);
  if (!launcher_has_other_ranks() || program_has_mpi)
    return direct_link_start();
  return mpi_link_start();
}
