/* The server's one listening socket. */
#ifndef ACCCLUSTER_SERVE_LISTENER_H
#define ACCCLUSTER_SERVE_LISTENER_H

#include "wire/address.h"

#include <stdint.h>

/* Ends the process if it cannot. For port 0, the address gets the one that was chosen. From now
 * on, SIGINT and SIGTERM end the process, and a Unix socket's file goes when it ends. */
int listener_open(struct address *wanted, int64_t patience);

#endif
