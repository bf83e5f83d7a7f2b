/* An executor on acc-serve. It connects at its first command. Private to link/. */
#ifndef ACCCLUSTER_LINK_REMOTE_H
#define ACCCLUSTER_LINK_REMOTE_H

#include "link/engine.h"

/* `key_file` may be null. */
void remote_start(struct seat seat, const char *address, const char *key_file);

/* As executor_run, but a command with no reply may fail later, in another's name. */
bool remote_run(const struct command *command, const void *payload, void *reply);

#endif
