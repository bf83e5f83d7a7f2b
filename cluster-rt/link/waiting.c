#include "link/waiting.h"

#include "support/clock.h"
#include "support/integers.h"
#include "support/threads.h"

#include <sched.h>
#include <stdatomic.h>

enum {
  SPIN_TIME = 5 * MICROSECOND,
  SHORT_VIGIL = 200 * MICROSECOND,
  LONG_VIGIL = 10 * MILLISECOND,
};

static bool has_spare_cores;
static _Atomic int64_t vigil = SHORT_VIGIL;

/* Rank 0 has two threads. */
void waiting_begin(int node_rank_count) { has_spare_cores = thread_cores() > node_rank_count; }

void waiting_note_device(bool uses_host_cores) {
  vigil = has_spare_cores && !uses_host_cores ? LONG_VIGIL : SHORT_VIGIL;
}

bool waiting_stay_awake(int64_t since) {
  int64_t waited = nanoseconds() - since;
  if (waited > vigil)
    return false;
  if (waited > SPIN_TIME)
    sched_yield();
  return true;
}

/* Sleeping a sixteenth of the time waited makes a wait at most that much longer. */
void waiting_pause(int64_t since) {
  if (!waiting_stay_awake(since))
    nanosleep(&(struct timespec){0, smaller((nanoseconds() - since) / 16, MILLISECOND)}, NULL);
}
