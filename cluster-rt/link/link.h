/* Carries commands from the program to the ranks' executors. One thread at a time may use it. */
#ifndef ACCCLUSTER_LINK_LINK_H
#define ACCCLUSTER_LINK_LINK_H

#include "device/command.h"

typedef void link_action(void *context);

struct link {
  int rank_count;

  /* Each rank runs its commands in the order sent. The command is copied; the payload and the
   * reply stay in use until a later `then` has its turn. A command that involves several ranks goes
   * to rank 0 last, since that rank passes the others' on. Returns false if an executor is known to
   * have failed. */
  bool (*send)(int rank, const struct command *command, const void *payload, void *reply);

  /* Once every earlier payload has gone and every earlier reply has come, and before any later
   * command is sent, runs the action unless it is null. That may be on another thread. Returns a
   * ticket for that moment; tickets never decrease, save that 0 is one that has passed. */
  uint64_t (*then)(link_action *action, void *context);
  bool (*has_reached)(uint64_t ticket);

  /* Blocks. Returns false if an executor is known to have failed. */
  bool (*wait_for)(uint64_t ticket);

  /* While this is on, `send` and `then` do not wait for a device. */
  void (*set_background)(bool wanted);

  /* Ends the other ranks, once they have run what they were sent. */
  void (*stop)(void);
};

/* Call it once, before main. Under an MPI launcher it returns only on rank 0: the other ranks run
 * commands until the link stops, and then exit with status 0. */
struct link link_start(void);

/* The links that link_start chooses from. */
struct link direct_link_start(void);
struct link mpi_link_start(void);

#endif
