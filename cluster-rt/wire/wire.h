/* One end of a connection, with or without TLS. No call blocks or raises SIGPIPE. */
#ifndef ACCCLUSTER_WIRE_WIRE_H
#define ACCCLUSTER_WIRE_WIRE_H

#include <openssl/types.h>
#include <stdbool.h>
#include <stddef.h>

enum progress {
  PROGRESS_MADE,
  PROGRESS_BLOCKED, /* poll the socket, and call again */
  PROGRESS_CLOSED,
  PROGRESS_INVALID, /* the peer broke the rules */
};

/* {socket} is a plain one. */
struct wire {
  int socket;
  SSL *tls;
  BIO *network; /* what TLS has to send, and is to receive; many records share one system call */
};

/* The wire then owns `tls`. Call wire_shake_hands until it is no longer blocked; `events` gets what
 * to poll for. */
void wire_secure(struct wire *wire, SSL *tls);
enum progress wire_shake_hands(struct wire *wire, short *events);

/* Each adds the bytes that it moved to `done`, and has made progress once that is `bytes`. */
enum progress wire_read(struct wire *wire, void *data, size_t bytes, size_t *done);
enum progress wire_write(struct wire *wire, const void *data, size_t bytes, size_t *done);

void wire_close(struct wire *wire);

#endif
