/* Bytes in both directions, carried in FRAME_DATA. Calls block, by way of the owner's `wait`. Once
 * the stream has ended they do nothing, and those that can return false. */
#ifndef ACCCLUSTER_WIRE_STREAM_H
#define ACCCLUSTER_WIRE_STREAM_H

#include "wire/frame.h"

/* Set the first two fields and zero the rest. It is too large for a stack. */
struct stream {
  struct wire wire;
  /* Returns when the events may have happened, or once it has ended the stream. */
  void (*wait)(struct stream *stream, short events);
  bool has_failed; /* FRAME_FAILED has come */
  bool has_ended;
  char *refusal; /* the peer's reason for that, or null */
  size_t unread; /* at the end of `in` */
  struct frame in, out;
};

/* The bytes may wait for a flush. */
void stream_put(struct stream *stream, const void *data, size_t bytes);
void stream_put_word(struct stream *stream, int64_t word);
bool stream_flush(struct stream *stream);

/* Sends what has been put since the last flush, in a frame of that kind. */
void stream_send(struct stream *stream, enum frame_kind kind);

/* Flushes, and sends a frame with no body. */
void stream_signal(struct stream *stream, enum frame_kind kind);

bool stream_get(struct stream *stream, void *data, size_t bytes);
int64_t stream_get_word(struct stream *stream); /* 0 once it has ended */

/* Takes in what has come, without blocking. Returns whether there are bytes to get. */
bool stream_listen(struct stream *stream);

#endif
