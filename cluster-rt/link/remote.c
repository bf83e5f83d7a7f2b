#include "link/remote.h"

#include "link/messages.h"
#include "support/clock.h"
#include "support/memory.h"
#include "support/threads.h"
#include "wire/convoy.h"
#include "wire/line.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static struct {
  struct seat seat;
  char *address, *key_file;
  pthread_mutex_t lock; /* for the line */
  struct line *line;
  char *problem; /* why there is no line any more */
} remote = {.lock = PTHREAD_MUTEX_INITIALIZER};

void remote_start(struct seat seat, const char *address, const char *key_file) {
  remote.seat = seat;
  remote.address = duplicate_text(address);
  remote.key_file = key_file ? duplicate_text(key_file) : NULL;
}

/* The program may compute on its own for longer than the server waits for a silent client. */
static void *keep_alive(void *unused) {
  int64_t pause = ping_interval(remote.line->patience);
  for (;;) {
    nanosleep(&(struct timespec){pause / SECOND, pause % SECOND}, NULL);
    pthread_mutex_lock(&remote.lock);
    stream_listen(&remote.line->stream);
    line_keep_alive(remote.line);
    pthread_mutex_unlock(&remote.lock);
  }
  return unused;
}

/* A child cannot use the connection, and would keep its parent's arrays on the server. */
static void disown_line(void) {
  close(remote.line->stream.wire.socket);
  remote.line->stream.wire.socket = -1;
}

static char *connect_to_server(void) {
  struct hello hello = {
      .version = PROTOCOL_VERSION, .purpose = PURPOSE_RUN, .job = remote.seat.job};
  char host[64] = "", rank[32] = "";
  gethostname(host, sizeof host - 1);
  if (remote.seat.job)
    snprintf(rank, sizeof rank, " rank %d", remote.seat.rank);
  snprintf(hello.name, sizeof hello.name, "%.24s[%d]@%.40s%s", program_invocation_short_name,
           getpid(), host, rank);
  remote.line = allocate(1, sizeof *remote.line);
  char *problem = line_open(remote.line, remote.address, remote.key_file, hello);
  if (problem)
    return problem;
  pthread_atfork(NULL, NULL, disown_line);
  pthread_t thread;
  int error = thread_start(&thread, keep_alive, NULL);
  return error ? format_text("cannot start a thread: %s", strerror(error)) : NULL;
}

/* The other ranks may be any time in coming, so the line is left to keep_alive meanwhile. */
static bool carry_and_keep_alive(const struct convoy *convoy, bool sound) {
  pthread_mutex_unlock(&remote.lock);
  bool came_sound = remote.seat.carry(convoy, sound);
  pthread_mutex_lock(&remote.lock);
  return came_sound;
}

static bool get_reply(struct stream *stream, char *reply, int64_t reply_bytes) {
  int64_t offset = stream_get_word(stream), bytes = stream_get_word(stream);
  return offset >= 0 && bytes >= 0 && bytes <= reply_bytes - offset &&
         stream_get(stream, reply + offset, bytes);
}

static void await_end(struct stream *stream, char *reply, int64_t reply_bytes) {
  for (int64_t message = 0; (message = stream_get_word(stream)) != MESSAGE_END;) {
    bool is_valid = message == MESSAGE_REPLY ? get_reply(stream, reply, reply_bytes)
                                             : message == MESSAGE_CONVOY && remote.seat.carry &&
                                                   convoy_take_over(stream, carry_and_keep_alive);
    if (!is_valid) {
      stream->has_ended = true;
      return;
    }
  }
  stream->has_failed |= !stream_get_word(stream);
}

static bool may_exchange(struct command_header header) {
  return remote.seat.carry && (header.kind == COMMAND_RUN || header.kind == COMMAND_RELAY ||
                               header.kind == COMMAND_TIME_LINK);
}

static void request(const struct command *command, const void *payload, void *reply) {
  struct stream *stream = &remote.line->stream;
  struct command_header header = command_header(command);
  struct request request = {(int64_t)command->count, header.reply_bytes || may_exchange(header)};
  stream_put(stream, &request, sizeof request);
  stream_put(stream, command->words, command->count * sizeof *command->words);
  stream_put(stream, payload, header.payload_bytes);
  stream_flush(stream);
  if (request.waits)
    await_end(stream, reply, header.reply_bytes);
  else
    stream_listen(stream);
  if (stream->has_ended)
    remote.problem = line_explain(remote.line);
}

/* Only the server knew whom this rank was to exchange with, so the others cannot be told. */
static bool run_without_server(struct command_header header, char *reply) {
  if (may_exchange(header)) {
    fflush(stdout);
    fprintf(stderr, "acccluster: error: %s\n", remote.problem);
    abandon_mpi(EXIT_FAILURE);
  }
  if (header.kind == COMMAND_EXPLAIN)
    snprintf(reply, header.reply_bytes, "acccluster: error: %s", remote.problem);
  return header.kind == COMMAND_EXPLAIN;
}

bool remote_run(const struct command *command, const void *payload, void *reply) {
  struct command_header header = command_header(command);
  pthread_mutex_lock(&remote.lock);
  if (!remote.line)
    remote.problem = connect_to_server();
  if (!remote.problem)
    request(command, payload, reply);
  bool sound = remote.problem ? run_without_server(header, reply)
                              : header.kind == COMMAND_EXPLAIN || !remote.line->stream.has_failed;
  pthread_mutex_unlock(&remote.lock);
  return sound;
}
