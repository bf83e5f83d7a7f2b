#include "wire/frame.h"

#include "support/clock.h"
#include "support/integers.h"

#include <poll.h>
#include <string.h>

enum {
  HEADER_START = offsetof(struct frame, kind),
  HEADER_BYTES = offsetof(struct frame, body) - HEADER_START,
};

static enum progress finish(struct frame *frame, enum progress progress) {
  if (progress == PROGRESS_MADE)
    frame->done = 0;
  return progress;
}

enum progress frame_receive(struct wire *wire, struct frame *frame, unsigned kinds) {
  char *start = (char *)frame + HEADER_START;
  enum progress progress = wire_read(wire, start, HEADER_BYTES, &frame->done);
  if (progress != PROGRESS_MADE)
    return progress;
  if (frame->kind >= FRAME_KINDS || !(kinds >> frame->kind & 1) || frame->bytes > MOST_FRAME_BYTES)
    return PROGRESS_INVALID;
  return finish(frame, wire_read(wire, start, HEADER_BYTES + frame->bytes, &frame->done));
}

enum progress frame_send(struct wire *wire, struct frame *frame) {
  return finish(frame, wire_write(wire, (char *)frame + HEADER_START, HEADER_BYTES + frame->bytes,
                                  &frame->done));
}

void frame_set(struct frame *frame, enum frame_kind kind, const void *body, size_t bytes) {
  frame->done = 0;
  frame->kind = kind;
  frame->bytes = smaller((int64_t)bytes, MOST_FRAME_BYTES);
  if (bytes)
    memcpy(frame->body, body, frame->bytes);
}

bool frame_await(const struct wire *wire, short events, int64_t deadline) {
  for (int64_t left = 0; (left = deadline - nanoseconds()) > 0;)
    if (poll(&(struct pollfd){wire->socket, events, 0}, 1, (int)divide_up(left, MILLISECOND)) > 0)
      return true;
  return false;
}
