/* The two sides of the MPI link. Private to link/. */
#ifndef ACCCLUSTER_LINK_ROLES_H
#define ACCCLUSTER_LINK_ROLES_H

#include "link/link.h"

/* On rank 0: starts the thread that runs its commands and makes all MPI calls. */
struct link root_start(int rank_count);

/* On the other ranks: runs rank 0's commands until it stops the link. */
void worker_serve(int rank);

#endif
