/* What a client's worker process and the server say to each other, a packet at a time. */
#ifndef ACCCLUSTER_SERVE_NOTE_H
#define ACCCLUSTER_SERVE_NOTE_H

#include <stdint.h>

/* The worker's descriptors: the client's frames, these notes, and the file of turns.h. */
enum { STREAM_DESCRIPTOR = 3, NOTE_DESCRIPTOR = 4, TURN_DESCRIPTOR = 5 };

enum note_kind {
  /* From the worker. */
  NOTE_HOLD,   /* handle, bytes, text: a new store; answered by a grant or a refusal */
  NOTE_FORGET, /* handle */
  NOTE_WANT,   /* handle, bytes: one buffer of the next launch */
  NOTE_ASK,    /* for those; answered by a grant */
  NOTE_USED,   /* handle */
  NOTE_VACATE, /* handle */
  /* From the server. */
  NOTE_GRANT,
  NOTE_REFUSE, /* text */
  NOTE_EVICT,  /* handle */
};

struct note {
  int64_t kind, handle, bytes;
  char text[232];
};

#endif
