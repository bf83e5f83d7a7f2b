/* Rank 0's side of the MPI link. MPI makes no progress while the program's own code runs, so the
 * courier does all the work. */
#include "link/courier.h"
#include "link/engine.h"
#include "link/messages.h"
#include "link/roles.h"
#include "support/memory.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MOST_UNTAKEN = 256 }; /* commands that may pile up inside MPI for a slow rank */

/* Only the courier uses these. */
static struct {
  int rank_count;
  uint64_t *sent; /* commands to each rank */
  struct batch batch;
} root;

static bool deliver(int rank, const struct command *command, const void *payload, void *reply) {
  if (rank == 0)
    return engine_run(command, payload, reply);
  struct command_header header = command_header(command);
  batch_receive(&root.batch, rank, TAG_REPLY, reply, header.reply_bytes);
  send_command(rank, command, ++root.sent[rank] % MOST_UNTAKEN == 0);
  batch_send(&root.batch, rank, TAG_PAYLOAD, payload, header.payload_bytes, true);
  return true;
}

static bool settle(void) { return batch_wait(&root.batch); }

static void stop_workers(void *unused) {
  (void)unused;
  struct command command = {0};
  command_begin(&command, COMMAND_STOP, 0, 0);
  for (int rank = 1; rank < root.rank_count; rank++)
    send_command(rank, &command, false);
  free(command.words);
}

/* MPI is left by the thread that ends the program, which normally is the one that joined it. */
static void stop(void) {
  courier_stop(stop_workers);
  leave_mpi();
}

static void always_in_background(bool wanted) { (void)wanted; }

struct link root_start(int rank_count) {
  root.rank_count = rank_count;
  root.sent = allocate(rank_count, sizeof *root.sent);
  int error = courier_start((struct route){deliver, settle});
  if (error) {
    fprintf(stderr, "acccluster: error: cannot start a thread: %s\n", strerror(error));
    stop_workers(NULL);
    leave_mpi();
    _exit(EXIT_FAILURE);
  }
  return (struct link){rank_count,       courier_send,         courier_then, courier_has_reached,
                       courier_wait_for, always_in_background, stop};
}
