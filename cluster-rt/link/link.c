#include "link/link.h"

#include "link/launcher.h"

struct link link_start(void) {
  if (!launcher_has_other_ranks() || program_starts_mpi())
    return direct_link_start();
  return mpi_link_start();
}
