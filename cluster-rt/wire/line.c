#include "wire/line.h"

#include "support/clock.h"
#include "support/memory.h"
#include "wire/tls.h"

#include <errno.h>
#include <fcntl.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Longer than the server waits for the idle connections that may be ahead of this one. */
enum { GREETING_SECONDS = HANDSHAKE_SECONDS + 3 };

/* A server that was started just before its client may not listen yet. */
enum { UNIX_TRIES = 25, RETRY_MILLISECONDS = 20 };

/* If the program's standard streams are closed, what it prints must not reach the server. */
static int open_socket(int family) {
  int first = socket(family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
  if (first < 0 || first > STDERR_FILENO)
    return first;
  int moved = fcntl(first, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
  close(first);
  return moved;
}

/* Returns 0, or an errno. */
static int connect_by(struct wire *wire, const struct sockaddr *place, socklen_t bytes,
                      int64_t deadline) {
  wire->socket = open_socket(place->sa_family);
  if (wire->socket < 0)
    return errno;
  int error = connect(wire->socket, place, bytes) ? errno : 0;
  if (error == EINPROGRESS && !frame_await(wire, POLLOUT, deadline))
    error = ETIMEDOUT;
  else if (error == EINPROGRESS)
    getsockopt(wire->socket, SOL_SOCKET, SO_ERROR, &error, &(socklen_t){sizeof error});
  if (error)
    wire_close(wire);
  return error;
}

static char *unreachable(int error) {
  return format_text("%s; check that acc-serve is running there", strerror(error));
}

static char *connect_unix(struct line *line, int64_t deadline) {
  const struct address *address = &line->address;
  int error = ENOENT;
  for (int n = 0; n < UNIX_TRIES && (error == ENOENT || error == ECONNREFUSED); n++) {
    poll(NULL, 0, n ? RETRY_MILLISECONDS : 0);
    error = connect_by(&line->stream.wire, (const struct sockaddr *)&address->local,
                       sizeof address->local, deadline);
  }
  if (error)
    return unreachable(error);
  /* Anyone can make a socket in /tmp. */
  if (address->is_default && !address_peer_is_trusted(line->stream.wire.socket))
    return duplicate_text("it is another user's socket");
  return NULL;
}

static char *connect_tcp(struct line *line, int64_t deadline) {
  struct addrinfo *list = NULL;
  char *problem = address_resolve(&line->address, &list);
  if (problem)
    return problem;
  int error = EHOSTUNREACH;
  for (const struct addrinfo *one = list; one && error; one = one->ai_next)
    error = connect_by(&line->stream.wire, one->ai_addr, one->ai_addrlen, deadline);
  freeaddrinfo(list);
  if (error)
    return unreachable(error);
  setsockopt(line->stream.wire.socket, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
  return NULL;
}

static char *no_answer(void) {
  return format_text("it has not answered in %d s", GREETING_SECONDS);
}

static char *prove_key(struct wire *wire, const struct key *key, int64_t deadline) {
  SSL *tls = tls_client(key);
  if (!tls)
    return duplicate_text("OpenSSL could not start");
  wire_secure(wire, tls);
  short events = 0;
  enum progress progress = PROGRESS_BLOCKED;
  while ((progress = wire_shake_hands(wire, &events)) == PROGRESS_BLOCKED)
    if (!frame_await(wire, events, deadline))
      return no_answer();
  if (progress == PROGRESS_MADE)
    return NULL;
  return format_text("it refused the key '%s', or is not acc-serve; check that its --keys file has "
                     "the key in ACCCLUSTER_KEY_FILE",
                     key->name);
}

static char *connect_with_key(struct line *line, const char *key_file, int64_t deadline) {
  if (!key_file || !*key_file)
    return duplicate_text("TCP needs a key; set ACCCLUSTER_KEY_FILE to a file from 'acc-serve "
                          "keygen'");
  struct keys keys;
  char *problem = keys_read(&keys, key_file);
  if (!problem)
    problem = connect_tcp(line, deadline);
  if (!problem)
    problem = prove_key(&line->stream.wire, keys.items, deadline);
  free(keys.items);
  return problem;
}

static char *greet(struct line *line, const struct hello *hello, int64_t deadline) {
  struct wire *wire = &line->stream.wire;
  struct frame *frame = &line->stream.in;
  frame_set(frame, FRAME_HELLO, hello, sizeof *hello);
  while (frame_send(wire, frame) == PROGRESS_BLOCKED)
    if (!frame_await(wire, POLLOUT, deadline))
      return no_answer();
  frame->done = 0;
  enum progress progress = PROGRESS_BLOCKED;
  while ((progress = frame_receive(wire, frame, 1 << FRAME_WELCOME | 1 << FRAME_REFUSAL)) ==
         PROGRESS_BLOCKED)
    if (!frame_await(wire, POLLIN, deadline))
      return no_answer();
  if (progress == PROGRESS_MADE && frame->kind == FRAME_REFUSAL)
    return format_text("%.*s", (int)frame->bytes, frame->body);
  struct welcome welcome = {0};
  if (progress == PROGRESS_MADE && frame->bytes == sizeof welcome)
    memcpy(&welcome, frame->body, sizeof welcome);
  line->patience = welcome.patience;
  return line->patience >= SECOND ? NULL : duplicate_text("it does not answer as acc-serve does");
}

void line_keep_alive(struct line *line) {
  if (nanoseconds() - line->pinged_at < ping_interval(line->patience))
    return;
  line->pinged_at = nanoseconds();
  stream_signal(&line->stream, FRAME_PING);
}

/* A server that lives pings, so any event is a sign of life. Intervals are counted, not time, so
 * that a process that was stopped does not blame the server. */
static void wait_for_server(struct stream *stream, short events) {
  struct line *line = (struct line *)stream;
  int64_t interval = ping_interval(line->patience);
  for (int64_t waited = 0; waited < line->patience; waited += interval) {
    if (!(events & POLLOUT))
      line_keep_alive(line);
    if (stream->has_ended || (stream->unread && !(events & POLLOUT)) ||
        frame_await(&stream->wire, events, nanoseconds() + interval))
      return;
  }
  stream->has_ended = line->has_timed_out = true;
}

char *line_open(struct line *line, const char *address, const char *key_file, struct hello hello) {
  line->stream.wire.socket = -1;
  line->stream.wait = wait_for_server;
  int64_t deadline = nanoseconds() + GREETING_SECONDS * (int64_t)SECOND;
  char *cause = address_parse(&line->address, address);
  if (cause)
    return cause;
  cause = line->address.is_tcp ? connect_with_key(line, key_file, deadline)
                               : connect_unix(line, deadline);
  if (!cause)
    cause = greet(line, &hello, deadline);
  line->pinged_at = nanoseconds();
  if (!cause)
    return NULL;
  wire_close(&line->stream.wire);
  char *problem = format_text("the server at %s cannot be used: %s", line->address.text, cause);
  free(cause);
  return problem;
}

char *line_explain(const struct line *line) {
  const char *place = line->address.text;
  if (line->stream.refusal)
    return format_text("the server at %s ended the connection: %s", place, line->stream.refusal);
  if (line->has_timed_out)
    return format_text("the server at %s has been silent for %d s; check it and the network", place,
                       (int)(line->patience / SECOND));
  return format_text("the connection to the server at %s was lost; check that acc-serve is still "
                     "running",
                     place);
}
