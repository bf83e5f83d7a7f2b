/* One connection, from its handshake to its end, on a thread of its own. */
#ifndef ACCCLUSTER_SERVE_SESSION_H
#define ACCCLUSTER_SERVE_SESSION_H

#include "wire/keys.h"

#include <semaphore.h>

/* It outlasts every session. */
struct house {
  struct keys keys; /* none on a Unix socket */
  int64_t patience, memory;
  int turns;   /* see turns.h */
  sem_t porch; /* the places for connections that are not, or no longer, a client's */
};

/* The caller has taken a place on the porch. The session gives it back, and closes the socket. */
void session_start(struct house *house, int socket);

#endif
