#include "link/messages.h"

#include "link/waiting.h"
#include "support/clock.h"
#include "support/fatal.h"
#include "support/integers.h"
#include "support/memory.h"

#include <assert.h>
#include <limits.h>
#include <mpi.h>
#include <stdlib.h>
#include <time.h>

/* MPI-3 counts in ints. */
enum { MAX_MESSAGE_BYTES = 1 << 30 };

struct pending {
  MPI_Request request;
  bool incoming;
};

static void complete(MPI_Request *request) {
  int done = 0;
  for (int64_t since = nanoseconds(); MPI_Test(request, &done, MPI_STATUS_IGNORE), !done;)
    waiting_pause(since);
}

static MPI_Request *new_request(struct batch *batch, bool incoming) {
  batch->items = reserve(batch->items, &batch->capacity, batch->count + 1, sizeof *batch->items);
  batch->items[batch->count].incoming = incoming;
  return &batch->items[batch->count++].request;
}

/* A failed sender sends each piece empty, which no sound one does. */
void batch_send(struct batch *batch, int rank, enum tag tag, const void *data, int64_t bytes,
                bool sound) {
  for (int64_t done = 0; done < bytes; done += MAX_MESSAGE_BYTES)
    MPI_Isend((const char *)data + done, sound ? (int)smaller(bytes - done, MAX_MESSAGE_BYTES) : 0,
              MPI_BYTE, rank, tag, MPI_COMM_WORLD, new_request(batch, false));
}

void batch_receive(struct batch *batch, int rank, enum tag tag, void *data, int64_t bytes) {
  for (int64_t done = 0; done < bytes; done += MAX_MESSAGE_BYTES)
    MPI_Irecv((char *)data + done, (int)smaller(bytes - done, MAX_MESSAGE_BYTES), MPI_BYTE, rank,
              tag, MPI_COMM_WORLD, new_request(batch, true));
}

void batch_broadcast(struct batch *batch, int root, void *data, int bytes) {
  MPI_Ibcast(data, bytes, MPI_BYTE, root, MPI_COMM_WORLD, new_request(batch, false));
}

void batch_all_to_all(struct batch *batch, struct spread out, struct spread in) {
  MPI_Ialltoallv(out.base, out.counts, out.offsets, MPI_BYTE, in.base, in.counts, in.offsets,
                 MPI_BYTE, MPI_COMM_WORLD, new_request(batch, false));
}

bool batch_has_reached(struct batch *batch, size_t count) {
  for (; batch->ended < count; batch->ended++) {
    struct pending *pending = &batch->items[batch->ended];
    MPI_Status status;
    int done = 0, bytes = 1;
    MPI_Test(&pending->request, &done, &status);
    if (!done)
      return false;
    if (pending->incoming)
      MPI_Get_count(&status, MPI_BYTE, &bytes);
    batch->is_spoilt |= !bytes;
  }
  return true;
}

bool batch_wait(struct batch *batch) {
  while (batch->ended < batch->count)
    for (int64_t since = nanoseconds(), next = (int64_t)batch->ended + 1;
         !batch_has_reached(batch, next);)
      waiting_pause(since);
  bool sound = !batch->is_spoilt;
  *batch = (struct batch){.items = batch->items, .capacity = batch->capacity};
  return sound;
}

bool has_message(enum tag tag) {
  int found = 0;
  MPI_Iprobe(MPI_ANY_SOURCE, tag, MPI_COMM_WORLD, &found, MPI_STATUS_IGNORE);
  return found;
}

/* The analyzer knows only MPI_Wait as the end of a request.
 * NOLINTBEGIN(clang-analyzer-optin.mpi.MPI-Checker) */

void send_command(int rank, const struct command *command, bool until_taken) {
  assert(command->count <= INT_MAX);
  MPI_Request request;
  (until_taken ? MPI_Issend : MPI_Isend)(command->words, (int)command->count, MPI_INT64_T, rank,
                                         TAG_COMMAND, MPI_COMM_WORLD, &request);
  complete(&request);
}

void receive_command(struct command *command) {
  MPI_Status status;
  int found = 0, count = 0;
  for (int64_t since = nanoseconds();
       MPI_Iprobe(0, TAG_COMMAND, MPI_COMM_WORLD, &found, &status), !found;)
    waiting_pause(since);
  MPI_Get_count(&status, MPI_INT64_T, &count);
  command->words = reserve(command->words, &command->capacity, count, sizeof *command->words);
  command->count = count;
  MPI_Request request;
  MPI_Irecv(command->words, count, MPI_INT64_T, 0, TAG_COMMAND, MPI_COMM_WORLD, &request);
  complete(&request);
}

void leave_mpi(void) {
  MPI_Request request;
  MPI_Ibarrier(MPI_COMM_WORLD, &request);
  complete(&request);
  /* Over TCP, MPICH's MPI_Finalize often hangs if the last messages are still settling. */
  nanosleep(&(struct timespec){0, 100L * MILLISECOND}, NULL);
  MPI_Finalize();
}

/* NOLINTEND(clang-analyzer-optin.mpi.MPI-Checker) */

static void exit_at_once(int status, void *unused) {
  (void)unused;
  fatal_exit(status);
}

/* A library's MPI_Abort may call exit(), whose handlers would wait for the device. */
void abandon_mpi(int status) {
  on_exit(exit_at_once, NULL);
  MPI_Abort(MPI_COMM_WORLD, status);
  fatal_exit(status);
}
