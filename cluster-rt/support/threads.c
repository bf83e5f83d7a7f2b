#include "support/threads.h"

#include "support/fatal.h"

#include <sched.h>
#include <string.h>
#include <sys/prctl.h>

/* A new thread inherits its creator's name, and a signal handler may ask for it. */
static const char driver_name[] = "acc-driver";

static void block_programs_signals(sigset_t *old) {
  sigset_t blocked;
  sigfillset(&blocked);
  for (int number = 1; number < SIGRTMIN; number++)
    if (fatal_is_crash(number))
      sigdelset(&blocked, number);
  pthread_sigmask(SIG_SETMASK, &blocked, old);
}

int thread_start(pthread_t *thread, void *(*run)(void *), void *context) {
  sigset_t old;
  block_programs_signals(&old);
  int error = pthread_create(thread, NULL, run, context);
  pthread_sigmask(SIG_SETMASK, &old, NULL);
  return error;
}

void thread_lend(struct loan *loan, bool starts_threads) {
  prctl(PR_GET_NAME, loan->name);
  prctl(PR_SET_NAME, driver_name);
  if (starts_threads)
    block_programs_signals(&loan->mask);
  else
    pthread_sigmask(SIG_SETMASK, NULL, &loan->mask);
}

void thread_take_back(const struct loan *loan) {
  prctl(PR_SET_NAME, loan->name);
  pthread_sigmask(SIG_SETMASK, &loan->mask, NULL);
}

bool thread_is_drivers(void) {
  char name[THREAD_NAME_BYTES] = "";
  prctl(PR_GET_NAME, name);
  return strcmp(name, driver_name) == 0;
}

int thread_cores(void) {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}
