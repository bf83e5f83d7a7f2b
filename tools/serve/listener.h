/* The server's one listening socket. */
#ifndef ACCCLUSTER_SERVE_LISTENER_H
#define ACCCLUSTER_SERVE_LISTENER_H

#include "wire/address.h"

#include <stdint.h>

/* Ends the process if it cannot. For port 0, the address gets the one that was chosen. */
int listener_open(struct address *wanted, int64_t patience);

/* Removes a Unix socket's file, as exit() does. A signal's handler may call it. */
void listener_remove(void);

#endif
