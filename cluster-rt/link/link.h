/* Carries commands from the program to the ranks' executors. One thread at a time may use it. */
#ifndef ACCCLUSTER_LINK_LINK_H
#define ACCCLUSTER_LINK_LINK_H

#include "device/command.h"

struct link {
  int rank_count;

  /* Each rank runs its commands in the order sent. The command is copied; the payload and the
   * reply stay in use until `wait`. A command that involves several ranks goes to rank 0 last,
   * since that rank passes the others' on. Returns false if an executor is known to have failed. */
  bool (*send)(int rank, const struct command *command, const void *payload, void *reply);

  /* Blocks until every payload has gone and every reply has come. Returns false if one of those
   * replies came from a failed executor. */
  bool (*wait)(void);

  /* Ends the other ranks, once they have run what they were sent. */
  void (*stop)(void);
};

/* Call it once, before main. Under an MPI launcher it returns only on rank 0: the other ranks run
 * commands until the link stops, and then exit with status 0. */
struct link link_start(void);

/* The links that link_start chooses from. */
struct link direct_link_start(int node_rank);
struct link mpi_link_start(void);

#endif
