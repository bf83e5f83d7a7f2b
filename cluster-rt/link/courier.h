/* A thread that runs a link's errands in order, so that the program only queues them and goes on.
 * There is one a process. Private to link/. */
#ifndef ACCCLUSTER_LINK_COURIER_H
#define ACCCLUSTER_LINK_COURIER_H

#include "link/link.h"

/* What the thread does. Each returns false if an executor has failed. */
struct route {
  bool (*deliver)(int rank, const struct command *command, const void *payload, void *reply);
  bool (*settle)(void); /* blocks until the payloads have gone and the replies have come */
};

/* Returns 0, or an errno. */
int courier_start(struct route route);

/* Also true before it has started. */
bool courier_is_idle(void);

/* As in struct link. */
bool courier_send(int rank, const struct command *command, const void *payload, void *reply);
uint64_t courier_then(link_action *action, void *context);
bool courier_has_reached(uint64_t ticket);
bool courier_wait_for(uint64_t ticket);

/* Runs `last` on the thread, after all else, and waits for the thread to end. */
void courier_stop(link_action *last);

#endif
