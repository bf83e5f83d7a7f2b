/* The process that runs one client's commands. The server passes it the client's frames. */
#include "chosen.h"
#include "note.h"
#include "support/host.h"
#include "support/integers.h"
#include "support/memory.h"
#include "tenancy.h"
#include "verbs.h"
#include "vetting.h"
#include "wire/convoy.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <unistd.h>

/* An array crosses in pieces, so that copying one overlaps the sending of the next. */
enum { PIECE_BYTES = 4 << 20 };

static struct {
  struct stream stream;
  struct executor *executor;
  int64_t budget;
  struct scratch scratch; /* for a payload and a reply */
  struct command piece;
  const char *refusal;
} worker;

static void wait_for_client(struct stream *stream, short events) {
  tenancy_wait(stream->wire.socket, events);
}

static bool carry_through_client(const struct convoy *convoy, bool sound) {
  return convoy_hand_over(&worker.stream, convoy, sound);
}

static void put_reply(int64_t offset, const char *bytes, int64_t count) {
  if (!count)
    return;
  stream_put(&worker.stream, (int64_t[]){MESSAGE_REPLY, offset, count}, 3 * sizeof(int64_t));
  stream_put(&worker.stream, bytes, count);
}

/* `offset` is where its reply goes in the client's. */
static bool run_whole(const struct command *command, int64_t offset) {
  struct command_header header = command_header(command);
  int64_t payload_room = round_up(header.payload_bytes, sizeof(int64_t));
  char *payload = scratch_for(&worker.scratch, payload_room + header.reply_bytes + 1),
       *reply = payload + payload_room;
  if (!stream_get(&worker.stream, payload, header.payload_bytes))
    return false;
  bool sound =
      header.kind == COMMAND_OPEN || header.kind == COMMAND_DESCRIBE
          ? chosen_run(worker.executor, command, worker.budget, (void *)reply, &worker.refusal)
          : executor_run(worker.executor, command, payload, reply);
  struct range unused = executor_unused_reply(worker.executor);
  int64_t gap = range_is_empty(unused) ? header.reply_bytes : unused.start - address_of(reply);
  int64_t rest = gap + range_bytes(unused);
  if (sound && !worker.refusal) {
    put_reply(offset, reply, gap);
    put_reply(offset + rest, reply + rest, header.reply_bytes - rest);
  }
  return sound;
}

static bool run_in_pieces(const struct command *command) {
  struct command_header header = command_header(command);
  struct reader operands = command_operands(command);
  int64_t array = reader_word(&operands), done = 0;
  struct ranges all = reader_ranges(&operands), piece = {0};
  bool sound = true;
  for (size_t i = 0; i < all.count && !worker.stream.has_ended;) {
    int64_t bytes = 0;
    for (piece.count = 0; i < all.count && bytes < PIECE_BYTES; i += range_is_empty(all.items[i])) {
      struct range part =
          bytes_at(all.items[i].start, smaller(range_bytes(all.items[i]), PIECE_BYTES - bytes));
      ranges_append(&piece, part);
      bytes += range_bytes(part);
      all.items[i].start = part.end;
    }
    command_begin(&worker.piece, header.kind, header.payload_bytes ? bytes : 0,
                  header.reply_bytes ? bytes : 0);
    command_put(&worker.piece, array);
    command_put_ranges(&worker.piece, &piece);
    sound = run_whole(&worker.piece, done);
    done += bytes;
  }
  ranges_free(&piece);
  return sound;
}

/* Memory grows as the words come, not by what the request says. */
static bool get_command(struct command *command, size_t count) {
  for (command->count = 0; command->count < count;) {
    size_t part = smaller((int64_t)(count - command->count), PIECE_BYTES / sizeof(int64_t));
    command->words =
        reserve(command->words, &command->capacity, command->count + part, sizeof(int64_t));
    if (!stream_get(&worker.stream, command->words + command->count, part * sizeof(int64_t)))
      return false;
    command->count += part;
  }
  return true;
}

/* Returns what was wrong, or null if the client has left. */
static const char *run_requests(void) {
  static struct vetting vetting;
  static struct command command;
  struct stream *stream = &worker.stream;
  bool has_failed = false;
  for (struct request request; stream_get(stream, &request, sizeof request);) {
    const char *problem = vet_request(request);
    if (problem || !get_command(&command, request.word_count) ||
        (problem = vet_command(&vetting, request, &command)))
      return problem;
    tenancy_attend();
    bool sound = command_is_copy(command_header(&command).kind) ? run_in_pieces(&command)
                                                                : run_whole(&command, 0);
    if (worker.refusal)
      return worker.refusal;
    if (!sound && !has_failed)
      stream_signal(stream, FRAME_FAILED);
    has_failed |= !sound;
    if (request.waits) {
      tenancy_answered();
      stream_put(stream, (int64_t[]){MESSAGE_END, sound}, 2 * sizeof(int64_t));
      stream_flush(stream);
    }
  }
  return NULL;
}

void work(const struct options *options) {
  if (!options->memory)
    fail("'worker' is for the server's own use; see acc-serve --help");
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  prctl(PR_SET_NAME, "acc-serve");
  worker.stream.wire.socket = STREAM_DESCRIPTOR;
  worker.stream.wait = wait_for_client;
  worker.budget = options->memory;
  worker.executor = tenancy_start(worker.budget, carry_through_client);
  const char *problem = run_requests();
  if (problem) {
    stream_put(&worker.stream, problem, strlen(problem));
    stream_send(&worker.stream, FRAME_REFUSAL);
  }
  /* Not exit(): a driver's handlers would wait for its kernels. */
  _exit(problem ? EXIT_FAILURE : EXIT_SUCCESS);
}
