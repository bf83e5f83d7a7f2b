/* What a client and acc-serve say to each other.
 *
 * After the hello and the welcome, the client's stream has requests: a struct request, the words
 * of a command, and its payload. The server answers only a request that waits, with messages that
 * end in MESSAGE_END. So requests are pipelined, and only one side sends in bulk at a time. */
#ifndef ACCCLUSTER_WIRE_PROTOCOL_H
#define ACCCLUSTER_WIRE_PROTOCOL_H

#include "wire/frame.h"

/* Raise it with any change to wire/, to the commands, or to how kernels take their arguments. */
enum { PROTOCOL_VERSION = 1 };

enum { HANDSHAKE_SECONDS = 5 }; /* from being accepted to the hello's end */
enum { CLIENT_NAME_BYTES = 128 };

enum purpose {
  PURPOSE_RUN,
  PURPOSE_STATUS, /* the stream then has a length, and that much JSON */
};

struct hello {
  int64_t version, purpose;
  uint64_t job; /* the same for all ranks of a job; 0 for a lone process */
  char name[CLIENT_NAME_BYTES];
};

struct welcome {
  int64_t patience; /* the nanoseconds of silence after which each side gives the other up */
};

/* How often each side shows that it lives. */
static inline int64_t ping_interval(int64_t patience) { return patience / 8; }

struct request {
  int64_t word_count;
  int64_t waits; /* it must, if it has a reply or may exchange parcels */
};

/* Each is a word, and what is listed follows. */
enum message {
  MESSAGE_REPLY = 1, /* an offset in the reply, a length, and those bytes */
  MESSAGE_CONVOY, /* as in wire/convoy.h: the client moves it over MPI, and sends back the result */
  MESSAGE_END,    /* whether the executor is sound */
};

/* Makes the name safe to print. */
char *hello_read(struct hello *hello, const struct frame *frame);

/* Replaces control characters, and what is not UTF-8, with question marks. */
void make_printable(char *text);

#endif
