/* Passes frames between a client and its worker, and notes between the worker and the registry. It
 * never blocks on either, so it sees at once that one has gone, and shows the client that the
 * server lives however long a kernel takes. */
#ifndef ACCCLUSTER_SERVE_RELAY_H
#define ACCCLUSTER_SERVE_RELAY_H

#include "registry.h"

/* Set the first six fields and zero the rest. It is too large for a stack. */
struct relay {
  struct wire outer, inner; /* to the client and to the worker */
  int notes, bell;
  struct client *client;
  int64_t patience;
  int64_t heard_at, sent_at;
  bool is_passing_up;
  struct frame *sending; /* to the client: `down`, `own` or null */
  struct frame up, down, own;
};

enum ending {
  ENDING_NONE,
  ENDING_CLIENT_LEFT,
  ENDING_CLIENT_SILENT,
  ENDING_CLIENT_INVALID,
  ENDING_WORKER_REFUSED, /* `down` has why */
  ENDING_WORKER_LOST,
};

enum ending relay_run(struct relay *relay);

/* These block, for a few seconds at most. The first sends a frame, after any that is under way. The
 * second tells the client why it is dropped, and waits for it to leave: closing a socket with bytes
 * unread may destroy those that were sent. */
bool relay_send(struct relay *relay, enum frame_kind kind, const void *body, size_t bytes);
void relay_refuse(struct relay *relay, const char *reason);

#endif
