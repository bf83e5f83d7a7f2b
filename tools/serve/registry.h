/* The server's clients, and what each holds and waits for. Any thread may call these. */
#ifndef ACCCLUSTER_SERVE_REGISTRY_H
#define ACCCLUSTER_SERVE_REGISTRY_H

#include "note.h"
#include "wire/keys.h"
#include "wire/protocol.h"

struct limits {
  int64_t memory, host_memory, job_memory, connections;
};

/* `device` is its name. */
void registry_start(struct limits limits, const char *device);

/* `key` is null on a Unix socket. The eventfd `bell` rings when there are notes for the worker.
 * Returns null if there is no room within a second, with the reason, which the caller frees. */
struct client *registry_join(const struct hello *hello, const struct key *key, int bell,
                             char **refusal);

/* Once its worker has ended, and so holds nothing. */
void registry_leave(struct client *client);

/* Returns false if the note makes no sense. */
bool registry_hear(struct client *client, const struct note *note);

/* Call it every second. */
void registry_tick(void);

/* Sends the worker as many of its notes as the socket takes, and returns whether any are left. */
bool registry_tell(struct client *client, int socket);

/* The status in JSON, which the caller frees. */
char *registry_status(void);

#endif
