#include "relay.h"

#include "support/clock.h"

#include <poll.h>
#include <string.h>
#include <sys/eventfd.h>
#include <sys/socket.h>

enum {
  CLIENT_KINDS = 1 << FRAME_DATA | 1 << FRAME_PING,
  WORKER_KINDS = 1 << FRAME_DATA | 1 << FRAME_FAILED | 1 << FRAME_REFUSAL,
};
enum { MOST_AT_ONCE = 16 }; /* frames in one direction, before the rest get their turn */

/* Each of these two sets `has_more` if it stopped before it was blocked. */
static enum ending pass_up(struct relay *relay, bool *has_more) {
  for (int n = 0; n < MOST_AT_ONCE; n++) {
    if (!relay->is_passing_up) {
      size_t before = relay->up.done;
      enum progress progress = frame_receive(&relay->outer, &relay->up, CLIENT_KINDS);
      if (progress == PROGRESS_MADE || relay->up.done != before)
        relay->heard_at = nanoseconds();
      if (progress == PROGRESS_BLOCKED)
        return ENDING_NONE;
      if (progress != PROGRESS_MADE)
        return progress == PROGRESS_CLOSED ? ENDING_CLIENT_LEFT : ENDING_CLIENT_INVALID;
      relay->is_passing_up = relay->up.kind == FRAME_DATA;
    }
    /* If the worker has gone, pass_down finds that out after its last words. */
    if (relay->is_passing_up && frame_send(&relay->inner, &relay->up) != PROGRESS_MADE)
      return ENDING_NONE;
    relay->is_passing_up = false;
  }
  *has_more = true;
  return ENDING_NONE;
}

static enum ending find_next_down(struct relay *relay) {
  enum progress progress = frame_receive(&relay->inner, &relay->down, WORKER_KINDS);
  if (progress == PROGRESS_MADE) {
    relay->sending = &relay->down;
  } else if (progress != PROGRESS_BLOCKED) {
    return ENDING_WORKER_LOST;
  } else if (nanoseconds() - relay->sent_at >= ping_interval(relay->patience)) {
    frame_set(&relay->own, FRAME_PING, NULL, 0);
    relay->sending = &relay->own;
  }
  if (progress != PROGRESS_MADE || relay->down.kind != FRAME_REFUSAL)
    return ENDING_NONE;
  relay->sending = NULL;
  return ENDING_WORKER_REFUSED;
}

static enum ending pass_down(struct relay *relay, bool *has_more) {
  for (int n = 0; n < MOST_AT_ONCE; n++) {
    enum ending ending = relay->sending ? ENDING_NONE : find_next_down(relay);
    if (!relay->sending)
      return ending;
    enum progress progress = frame_send(&relay->outer, relay->sending);
    if (progress != PROGRESS_MADE)
      return progress == PROGRESS_BLOCKED ? ENDING_NONE : ENDING_CLIENT_LEFT;
    relay->sent_at = nanoseconds();
    /* A client that is taking in a long reply does not stop to ping. */
    if (relay->sending == &relay->down)
      relay->heard_at = relay->sent_at;
    relay->sending = NULL;
  }
  *has_more = true;
  return ENDING_NONE;
}

static enum ending hear_notes(struct relay *relay) {
  struct note note;
  for (ssize_t bytes = 0; (bytes = recv(relay->notes, &note, sizeof note, MSG_DONTWAIT)) >= 0;) {
    if (!bytes) {
      relay->notes = -1; /* poll ignores it from now on */
      break;
    }
    if (bytes != sizeof note || !registry_hear(relay->client, &note))
      return ENDING_WORKER_LOST;
  }
  return ENDING_NONE;
}

/* While the worker takes nothing, the client cannot be heard, and is not blamed for it. */
static enum ending wait_and_attend(struct relay *relay, bool has_more, bool *has_notes) {
  short to_worker = (short)((relay->is_passing_up ? POLLOUT : 0) | (relay->sending ? 0 : POLLIN));
  struct pollfd watched[] = {
      {relay->outer.socket,
       (short)(POLLRDHUP | (relay->is_passing_up ? 0 : POLLIN) | (relay->sending ? POLLOUT : 0)),
       0},
      {relay->sending && relay->notes < 0 ? -1 : relay->inner.socket, to_worker, 0},
      {relay->notes, (short)(POLLIN | (*has_notes ? POLLOUT : 0)), 0},
      {relay->bell, POLLIN, 0}};
  if (!relay->is_passing_up && nanoseconds() - relay->heard_at > relay->patience)
    return ENDING_CLIENT_SILENT;
  poll(watched, 4, has_more ? 0 : (int)(ping_interval(relay->patience) / MILLISECOND));
  if (relay->is_passing_up)
    relay->heard_at = nanoseconds();
  if (watched[0].revents & (POLLRDHUP | POLLHUP | POLLERR))
    return ENDING_CLIENT_LEFT;
  enum ending ending = watched[2].revents ? hear_notes(relay) : ENDING_NONE;
  if (watched[2].revents || watched[3].revents) {
    eventfd_read(relay->bell, &(eventfd_t){0});
    *has_notes = registry_tell(relay->client, relay->notes);
  }
  return ending;
}

enum ending relay_run(struct relay *relay) {
  relay->heard_at = relay->sent_at = nanoseconds();
  enum ending ending = ENDING_NONE;
  for (bool has_notes = false; !ending;) {
    bool has_more = false;
    ending = pass_up(relay, &has_more);
    ending = ending ? ending : pass_down(relay, &has_more);
    ending = ending ? ending : wait_and_attend(relay, has_more, &has_notes);
  }
  return ending;
}

static int64_t soon(void) { return nanoseconds() + HANDSHAKE_SECONDS * (int64_t)SECOND; }

static bool finish_sending(struct relay *relay, int64_t deadline) {
  enum progress progress = PROGRESS_MADE;
  while (relay->sending &&
         (progress = frame_send(&relay->outer, relay->sending)) == PROGRESS_BLOCKED)
    if (!frame_await(&relay->outer, POLLOUT, deadline))
      break;
  if (progress == PROGRESS_MADE)
    relay->sending = NULL;
  return !relay->sending;
}

bool relay_send(struct relay *relay, enum frame_kind kind, const void *body, size_t bytes) {
  if (!finish_sending(relay, soon()))
    return false;
  frame_set(relay->sending = &relay->own, kind, body, bytes);
  return finish_sending(relay, soon());
}

void relay_refuse(struct relay *relay, const char *reason) {
  if (!relay_send(relay, FRAME_REFUSAL, reason, strlen(reason)))
    return;
  shutdown(relay->outer.socket, SHUT_WR);
  for (int64_t deadline = soon(); frame_await(&relay->outer, POLLIN, deadline);)
    if (recv(relay->outer.socket, relay->up.body, sizeof relay->up.body, MSG_DONTWAIT) <= 0)
      break;
}
