/* Clients that wait for long kernels take turns on the device. If two such kernels shared it, both
 * would end late and together, and the device would then idle while both hosts work.
 *
 * A burst runs from a launch to the client's next wait. The turn is a lock on a file that all
 * workers have open, so it passes on when its holder dies. It is a courtesy: nobody waits for it
 * much longer than its own last burst took. */
#ifndef ACCCLUSTER_SERVE_TURNS_H
#define ACCCLUSTER_SERVE_TURNS_H

#include <stdbool.h>
#include <stdint.h>

/* Set the first field and zero the rest. */
struct turns {
  int file;
  bool is_held;
  int64_t began_at;   /* of the burst under way, or 0 */
  int64_t last_burst; /* its length */
  int exempt_bursts;  /* these take no turn, after a wait in vain */
};

/* Before a launch. It may block, and uses SIGALRM, so call it from the main thread. */
void turns_launch(struct turns *turns);

/* The client has got what it waited for. */
void turns_end_burst(struct turns *turns);

/* The client has gone on without waiting, so nothing will tell when its kernels end. */
void turns_abandon_burst(struct turns *turns);

#endif
