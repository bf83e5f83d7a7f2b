/* Rank 0's side of the MPI link. MPI makes no progress while the program's own code runs, so the
 * courier does all the work. */
#include "link/courier.h"
#include "link/endings.h"
#include "link/engine.h"
#include "link/messages.h"
#include "link/roles.h"
#include "support/clock.h"
#include "support/memory.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MOST_UNTAKEN = 256 }; /* commands that may pile up inside MPI for a slow rank */
enum { LOOK_INTERVAL = 100 * MILLISECOND };

/* Only the courier uses these. */
static struct {
  int rank_count;
  uint64_t *sent; /* commands to each rank */
  struct batch batch;
  int64_t next_look; /* the time to look for a failed rank */
  bool was_signalled;
} root;

static bool has_failed_rank(void) {
  int64_t now = nanoseconds();
  if (now < root.next_look)
    return false;
  root.next_look = now + LOOK_INTERVAL;
  return has_message(TAG_VERDICT);
}

static bool deliver(int rank, const struct command *command, const void *payload, void *reply) {
  struct command_header header = command_header(command);
  if (rank == 0 && header.kind == COMMAND_OPEN)
    endings_watch_exit();
  if (rank == 0)
    return engine_run(command, payload, reply);
  batch_receive(&root.batch, rank, TAG_REPLY, reply, header.reply_bytes);
  send_command(rank, command, ++root.sent[rank] % MOST_UNTAKEN == 0);
  batch_send(&root.batch, rank, TAG_PAYLOAD, payload, header.payload_bytes, true);
  return !has_failed_rank();
}

static bool settle(void) { return batch_wait(&root.batch); }

static void stop_workers(void *unused) {
  (void)unused;
  struct command command = {0};
  command_begin(&command, COMMAND_STOP, 0, 0);
  bool *verdicts = allocate(root.rank_count, sizeof *verdicts);
  for (int rank = 1; rank < root.rank_count; rank++) {
    send_command(rank, &command, false);
    batch_receive(&root.batch, rank, TAG_VERDICT, &verdicts[rank], sizeof *verdicts);
  }
  batch_wait(&root.batch);
  for (int rank = 1; rank < root.rank_count; rank++)
    root.was_signalled |= verdicts[rank];
  free(verdicts);
  free(command.words);
}

static bool stop(void) {
  courier_stop(stop_workers);
  return root.was_signalled;
}

static void always_in_background(bool wanted) { (void)wanted; }

struct link root_start(int rank_count) {
  root.rank_count = rank_count;
  root.sent = allocate(rank_count, sizeof *root.sent);
  int error = courier_start((struct route){deliver, settle});
  if (!error)
    error = endings_lead(stop);
  if (error) {
    fprintf(stderr, "acccluster: error: cannot start a thread: %s\n", strerror(error));
    stop_workers(NULL);
    leave_mpi();
    _exit(EXIT_FAILURE);
  }
  return (struct link){rank_count,       courier_send,         courier_then, courier_has_reached,
                       courier_wait_for, always_in_background, endings_stop};
}
