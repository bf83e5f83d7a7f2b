#include "turns.h"

#include "support/clock.h"
#include "support/integers.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/time.h>

/* Shorter kernels gain too little to pay for passing the turn. */
enum { LEAST_BURST = MILLISECOND, MOST_PATIENCE = SECOND, EXEMPT_BURSTS = 8 };

static bool set_lock(int file, int how, short type) {
  return !fcntl(file, how, &(struct flock){.l_type = type});
}

static void interrupt(int number) { (void)number; }

static bool await_lock(int file, int64_t patience) {
  sigaction(SIGALRM, &(struct sigaction){.sa_handler = interrupt}, NULL);
  /* It repeats, in case the first signal comes before the wait. */
  struct timeval period = {patience / SECOND, patience % SECOND / MICROSECOND};
  setitimer(ITIMER_REAL, &(struct itimerval){period, period}, NULL);
  bool is_locked = set_lock(file, F_SETLKW, F_WRLCK);
  setitimer(ITIMER_REAL, &(struct itimerval){0}, NULL);
  return is_locked;
}

void turns_launch(struct turns *turns) {
  if (turns->began_at)
    return;
  if (turns->exempt_bursts) {
    turns->exempt_bursts--;
  } else if (turns->last_burst >= LEAST_BURST) {
    int64_t patience = smaller(turns->last_burst * 3 / 2, MOST_PATIENCE);
    turns->is_held = set_lock(turns->file, F_SETLK, F_WRLCK) || await_lock(turns->file, patience);
    turns->exempt_bursts = turns->is_held ? 0 : EXEMPT_BURSTS;
  }
  turns->began_at = nanoseconds();
}

static void pass_on(struct turns *turns, int64_t burst) {
  if (turns->is_held)
    set_lock(turns->file, F_SETLK, F_UNLCK);
  turns->is_held = false;
  turns->began_at = 0;
  turns->last_burst = burst;
}

void turns_end_burst(struct turns *turns) {
  if (turns->began_at)
    pass_on(turns, nanoseconds() - turns->began_at);
}

void turns_abandon_burst(struct turns *turns) { pass_on(turns, 0); }
