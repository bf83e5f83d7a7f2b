#include "session.h"

#include "relay.h"
#include "support/clock.h"
#include "support/memory.h"
#include "support/threads.h"
#include "wire/tls.h"

#include <errno.h>
#include <inttypes.h>
#include <netdb.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/eventfd.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

struct session {
  struct house *house;
  bool is_on_porch;
  const struct key *key;
  char peer[64]; /* its address, on TCP */
  struct hello hello;
  struct relay relay;
};

static void log_refusal(const struct session *session, const char *reason) {
  fprintf(stderr, "acc-serve: dropped %s%s%s: %s\n",
          *session->hello.name ? session->hello.name : "a connection",
          *session->peer ? " from " : "", session->peer, reason);
}

static void note_peer(struct session *session, int socket) {
  struct sockaddr_storage place = {0};
  socklen_t bytes = sizeof place;
  if (!getpeername(socket, (struct sockaddr *)&place, &bytes) && place.ss_family != AF_UNIX)
    getnameinfo((struct sockaddr *)&place, bytes, session->peer, sizeof session->peer, NULL, 0,
                NI_NUMERICHOST);
}

static bool check_key(struct session *session, int64_t deadline) {
  struct wire *wire = &session->relay.outer;
  SSL *tls = tls_server(&session->house->keys);
  if (!tls)
    return false;
  wire_secure(wire, tls);
  enum progress progress = PROGRESS_BLOCKED;
  for (short events = 0; (progress = wire_shake_hands(wire, &events)) == PROGRESS_BLOCKED;)
    if (!frame_await(wire, events, deadline))
      return false;
  if (progress == PROGRESS_INVALID)
    log_refusal(session, "it has no key of this server's");
  session->key = progress == PROGRESS_MADE ? tls_key(tls) : NULL;
  return session->key;
}

static char *invalid_frame(void) {
  return format_text("the client sent a frame of the wrong kind, or of over %d bytes",
                     MOST_FRAME_BYTES);
}

static char *await_hello(struct session *session, int64_t deadline) {
  struct relay *relay = &session->relay;
  enum progress progress = PROGRESS_BLOCKED;
  while ((progress = frame_receive(&relay->outer, &relay->up, 1 << FRAME_HELLO)) ==
         PROGRESS_BLOCKED)
    if (!frame_await(&relay->outer, POLLIN, deadline))
      return format_text("the client sent no hello in %d s", HANDSHAKE_SECONDS);
  if (progress == PROGRESS_CLOSED)
    return duplicate_text("the client's hello was cut short");
  struct hello hello;
  char *problem = progress == PROGRESS_MADE ? hello_read(&hello, &relay->up) : invalid_frame();
  if (!problem)
    session->hello = hello;
  return problem;
}

static bool welcome(struct session *session) {
  return relay_send(&session->relay, FRAME_WELCOME, &(struct welcome){session->house->patience},
                    sizeof(struct welcome));
}

static void send_status(struct session *session) {
  char *text = registry_status();
  int64_t bytes = (int64_t)strlen(text);
  bool is_sent = welcome(session) && relay_send(&session->relay, FRAME_DATA, &bytes, sizeof bytes);
  for (int64_t done = 0; is_sent && done < bytes; done += MOST_FRAME_BYTES)
    is_sent = relay_send(&session->relay, FRAME_DATA, text + done, bytes - done);
  free(text);
  /* The client may ping until it has read all that. */
  frame_await(&session->relay.outer, POLLRDHUP,
              nanoseconds() + HANDSHAKE_SECONDS * (int64_t)SECOND);
}

/* A group of its own lets the driver's helpers be killed with it. Returns 0, or an errno. */
static int spawn_worker(pid_t *worker, const struct house *house, int stream, int notes) {
  char budget[32];
  snprintf(budget, sizeof budget, "%" PRId64, house->memory);
  sigset_t none;
  sigemptyset(&none);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigmask(&attributes, &none);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  /* First, as only it is old enough to have one of the numbers that are filled. */
  posix_spawn_file_actions_adddup2(&actions, house->turns, TURN_DESCRIPTOR);
  posix_spawn_file_actions_adddup2(&actions, stream, STREAM_DESCRIPTOR);
  posix_spawn_file_actions_adddup2(&actions, notes, NOTE_DESCRIPTOR);
  posix_spawn_file_actions_addclosefrom_np(&actions, TURN_DESCRIPTOR + 1);
  int error = posix_spawn(worker, "/proc/self/exe", &actions, &attributes,
                          (char *[]){"acc-serve", "worker", "--memory", budget, NULL}, environ);
  posix_spawn_file_actions_destroy(&actions);
  posix_spawnattr_destroy(&attributes);
  return error;
}

static char *explain(const struct relay *relay, enum ending ending, int status) {
  if (ending == ENDING_CLIENT_LEFT)
    return NULL;
  if (ending == ENDING_CLIENT_SILENT)
    return format_text("the client was silent for %d s, so its arrays were freed; if it is to be "
                       "stopped for longer, raise acc-serve's --timeout",
                       (int)(relay->patience / SECOND));
  if (ending == ENDING_CLIENT_INVALID)
    return invalid_frame();
  if (ending == ENDING_WORKER_REFUSED)
    return format_text("%.*s", (int)relay->down.bytes, relay->down.body);
  if (WIFEXITED(status))
    return format_text("the process that ran the client's kernels ended with status %d; see the "
                       "server's log",
                       WEXITSTATUS(status));
  return format_text("the process that ran the client's kernels ended with signal %d (%s)%s",
                     WTERMSIG(status), sigdescr_np(WTERMSIG(status)),
                     WTERMSIG(status) == SIGKILL ? ""
                                                 : "; check that they stay inside the subarrays of "
                                                   "their data clauses");
}

static void close_if_open(int descriptor) {
  if (descriptor >= 0)
    close(descriptor);
}

static char *cannot_start(int error) {
  return format_text("it cannot start a process for the client: %s", strerror(error));
}

static char *run_worker(struct session *session) {
  enum { STREAM_ROOM = 1 << 20 };
  struct relay *relay = &session->relay;
  int stream[2] = {-1, -1}, notes[2] = {-1, -1}, status = 0;
  pid_t worker = 0;
  int error = socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, stream) ||
                      socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, notes)
                  ? errno
                  : spawn_worker(&worker, session->house, stream[1], notes[1]);
  for (int end = 0; end < 2 && !error; end++)
    setsockopt(stream[end], SOL_SOCKET, SO_SNDBUF, &(int){STREAM_ROOM}, sizeof(int));
  close_if_open(stream[1]);
  close_if_open(notes[1]);
  relay->inner.socket = stream[0];
  relay->notes = notes[0];
  enum ending ending = !error && welcome(session) ? relay_run(relay) : ENDING_CLIENT_LEFT;
  if (!error) {
    kill(-worker, SIGKILL);
    waitpid(worker, &status, 0);
  }
  close_if_open(stream[0]);
  close_if_open(notes[0]);
  return error ? cannot_start(error) : explain(relay, ending, status);
}

static char *serve_client(struct session *session) {
  struct relay *relay = &session->relay;
  relay->bell = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
  if (relay->bell < 0)
    return cannot_start(errno);
  char *refusal = NULL;
  relay->client = registry_join(&session->hello, session->key, relay->bell, &refusal);
  if (relay->client) {
    session->is_on_porch = false;
    sem_post(&session->house->porch);
    refusal = run_worker(session);
    registry_leave(relay->client);
  }
  close(relay->bell);
  return refusal;
}

static void converse(struct session *session, int64_t deadline) {
  char *refusal = await_hello(session, deadline);
  if (!refusal && session->hello.purpose == PURPOSE_STATUS)
    send_status(session);
  else if (!refusal)
    refusal = serve_client(session);
  if (!refusal)
    return;
  make_printable(refusal);
  log_refusal(session, refusal);
  relay_refuse(&session->relay, refusal);
  free(refusal);
}

static void end_session(struct session *session) {
  wire_close(&session->relay.outer);
  if (session->is_on_porch)
    sem_post(&session->house->porch);
  free(session);
}

static void *run_session(void *context) {
  struct session *session = context;
  int64_t deadline = nanoseconds() + HANDSHAKE_SECONDS * (int64_t)SECOND;
  if (!session->house->keys.count || check_key(session, deadline))
    converse(session, deadline);
  end_session(session);
  return NULL;
}

void session_start(struct house *house, int socket) {
  struct session *session = allocate(1, sizeof *session);
  session->house = house;
  session->is_on_porch = true;
  session->relay.outer.socket = socket;
  session->relay.patience = house->patience;
  note_peer(session, socket);
  pthread_t thread;
  int error = thread_start(&thread, run_session, session);
  if (!error) {
    pthread_detach(thread);
    return;
  }
  log_refusal(session, strerror(error));
  end_session(session);
}
