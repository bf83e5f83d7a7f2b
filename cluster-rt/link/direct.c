/* The link of a lone process, with no MPI. The caller runs each command itself, unless it wants to
 * go on meanwhile or earlier ones are still waiting: then the courier does. */
#include "link/courier.h"
#include "link/engine.h"
#include "link/launcher.h"

#include <assert.h>

static bool has_courier, in_background;

static bool run_now(int rank, const struct command *command, const void *payload, void *reply) {
  assert(rank == 0);
  return engine_run(command, payload, reply);
}

/* A failure has been returned already, by the command that met it. */
static bool settle_nothing(void) { return true; }

static bool is_callers_turn(void) { return !in_background && courier_is_idle(); }

static bool send_command(int rank, const struct command *command, const void *payload,
                         void *reply) {
  return (is_callers_turn() ? run_now : courier_send)(rank, command, payload, reply);
}

static uint64_t then(link_action *action, void *context) {
  if (!is_callers_turn())
    return courier_then(action, context);
  if (action)
    action(context);
  return 0;
}

/* Without a thread, the work is still done, only sooner than asked. */
static void set_background(bool wanted) {
  if (wanted && !has_courier)
    has_courier = courier_start((struct route){run_now, settle_nothing}) == 0;
  in_background = wanted && has_courier;
}

static void stop(void) {
  if (has_courier)
    courier_stop(NULL);
}

struct link direct_link_start(void) {
  engine_start((struct seat){launcher_rank(), launcher_node_rank(), launcher_job(), NULL});
  return (struct link){
      1, send_command, then, courier_has_reached, courier_wait_for, set_background, stop};
}
