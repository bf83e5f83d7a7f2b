#include "link/engine.h"

#include "link/remote.h"
#include "link/waiting.h"
#include "support/settings.h"

#include <stdlib.h>

static struct executor *executor; /* null if it is on a server */

/* Each rank reads these itself, since some machines of a job may have a device of their own. */
void engine_start(struct seat seat) {
  const char *server = getenv("ACCCLUSTER_SERVER");
  if (server && *server)
    remote_start(seat, server, getenv("ACCCLUSTER_KEY_FILE"));
  else
    executor = executor_new(seat.node_rank, seat.carry, NULL);
}

bool engine_run(const struct command *command, const void *payload, void *reply) {
  if (!executor)
    return remote_run(command, payload, reply);
  bool sound = executor_run(executor, command, payload, reply);
  if (sound && command_header(command).kind == COMMAND_OPEN)
    waiting_note_device(((const struct device_report *)reply)->type == DEVICE_CPU);
  return sound;
}
