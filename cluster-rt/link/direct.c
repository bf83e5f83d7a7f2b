/* The link of a lone process: the caller runs each command itself, with no thread and no MPI. */
#include "device/executor.h"
#include "link/link.h"

#include <assert.h>

static struct executor *executor;

static bool run_now(int rank, const struct command *command, const void *payload, void *reply) {
  assert(rank == 0);
  return executor_run(executor, command, payload, reply);
}

/* A failure has been returned already, by the command that met it. */
static bool wait_for_nothing(void) { return true; }

static void stop_nothing(void) {}

struct link direct_link_start(int node_rank) {
  executor = executor_new(node_rank, NULL);
  return (struct link){1, run_now, wait_for_nothing, stop_nothing};
}
