/* All that crosses a wire is frames: a kind, a length and that many bytes, little-endian. The
 * header, the first field of a hello and the refusal stay as they are in every version. */
#ifndef ACCCLUSTER_WIRE_FRAME_H
#define ACCCLUSTER_WIRE_FRAME_H

#include "wire/wire.h"

#include <stdint.h>

enum frame_kind {
  FRAME_HELLO = 1, /* the client's first: a struct hello */
  FRAME_WELCOME,   /* the server's answer: a struct welcome */
  FRAME_REFUSAL,   /* the server's last, at any time: text */
  FRAME_PING,      /* a sign of life */
  FRAME_DATA,      /* the next bytes of the stream */
  FRAME_FAILED,    /* the executor has, and COMMAND_EXPLAIN tells why */
  FRAME_KINDS,
};

enum { MOST_FRAME_BYTES = 256 << 10 };

/* {0} is ready to receive. */
struct frame {
  size_t done; /* the bytes of the rest that have crossed the wire */
  uint32_t kind, bytes;
  char body[MOST_FRAME_BYTES];
};

/* `kinds` has a bit for each kind that may come. Any other, or a length over the limit, is invalid
 * as soon as its header is there. Once a frame has made it, the next call begins another. */
enum progress frame_receive(struct wire *wire, struct frame *frame, unsigned kinds);
enum progress frame_send(struct wire *wire, struct frame *frame);

/* Cuts off what is over the limit. */
void frame_set(struct frame *frame, enum frame_kind kind, const void *body, size_t bytes);

/* Returns false if nothing has happened by `deadline`, which is in nanoseconds(). */
bool frame_await(const struct wire *wire, short events, int64_t deadline);

#endif
