#include "wire/stream.h"

#include "support/integers.h"
#include "support/memory.h"

#include <poll.h>
#include <string.h>

enum { KINDS = 1 << FRAME_REFUSAL | 1 << FRAME_PING | 1 << FRAME_DATA | 1 << FRAME_FAILED };

static void take_frame(struct stream *stream) {
  const struct frame *frame = &stream->in;
  if (frame->kind == FRAME_DATA)
    stream->unread = frame->bytes;
  stream->has_failed |= frame->kind == FRAME_FAILED;
  if (frame->kind == FRAME_REFUSAL) {
    stream->refusal = format_text("%.*s", (int)frame->bytes, frame->body);
    stream->has_ended = true;
  }
}

bool stream_listen(struct stream *stream) {
  while (!stream->unread && !stream->has_ended) {
    enum progress progress = frame_receive(&stream->wire, &stream->in, KINDS);
    if (progress == PROGRESS_BLOCKED)
      break;
    if (progress == PROGRESS_MADE)
      take_frame(stream);
    else
      stream->has_ended = true;
  }
  return stream->unread;
}

/* It listens meanwhile, for signs of life and for the reason why the peer has stopped reading. */
void stream_send(struct stream *stream, enum frame_kind kind) {
  stream->out.kind = kind;
  while (!stream->has_ended) {
    enum progress progress = frame_send(&stream->wire, &stream->out);
    if (progress == PROGRESS_MADE)
      break;
    bool has_input = stream_listen(stream);
    stream->has_ended |= progress != PROGRESS_BLOCKED;
    if (!stream->has_ended)
      stream->wait(stream, has_input ? POLLOUT : POLLOUT | POLLIN);
  }
  stream->out.bytes = 0;
}

bool stream_flush(struct stream *stream) {
  if (stream->out.bytes)
    stream_send(stream, FRAME_DATA);
  return !stream->has_ended;
}

void stream_signal(struct stream *stream, enum frame_kind kind) {
  stream_flush(stream);
  stream_send(stream, kind);
}

void stream_put(struct stream *stream, const void *data, size_t bytes) {
  struct frame *frame = &stream->out;
  for (size_t done = 0; done < bytes && !stream->has_ended;) {
    size_t part = smaller((int64_t)(bytes - done), MOST_FRAME_BYTES - frame->bytes);
    memcpy(frame->body + frame->bytes, (const char *)data + done, part);
    frame->bytes += part;
    done += part;
    if (frame->bytes == MOST_FRAME_BYTES)
      stream_flush(stream);
  }
}

void stream_put_word(struct stream *stream, int64_t word) {
  stream_put(stream, &word, sizeof word);
}

bool stream_get(struct stream *stream, void *data, size_t bytes) {
  for (size_t done = 0; done < bytes;) {
    while (!stream_listen(stream) && !stream->has_ended)
      stream->wait(stream, POLLIN);
    if (stream->has_ended)
      return false;
    size_t part = smaller((int64_t)(bytes - done), (int64_t)stream->unread);
    memcpy((char *)data + done, stream->in.body + stream->in.bytes - stream->unread, part);
    stream->unread -= part;
    done += part;
  }
  return true;
}

int64_t stream_get_word(struct stream *stream) {
  int64_t word = 0;
  return stream_get(stream, &word, sizeof word) ? word : 0;
}
