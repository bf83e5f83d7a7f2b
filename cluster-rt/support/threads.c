#include "support/threads.h"

#include "support/fatal.h"

#include <sched.h>
#include <string.h>
#include <sys/prctl.h>

/* A new thread inherits its creator's name, and a signal handler may ask for it. */
static const char runtime_name[] = "acc-runtime", driver_name[] = "acc-driver";

static void block_programs_signals(void) {
  sigset_t blocked;
  sigfillset(&blocked);
  for (int number = 1; number < SIGRTMIN; number++)
    if (fatal_is_crash(number))
      sigdelset(&blocked, number);
  pthread_sigmask(SIG_SETMASK, &blocked, NULL);
}

void thread_lend(struct loan *loan, enum loan_purpose purpose) {
  prctl(PR_GET_NAME, loan->name);
  prctl(PR_SET_NAME, purpose == TO_START_THREADS ? runtime_name : driver_name);
  pthread_sigmask(SIG_SETMASK, NULL, &loan->mask);
  if (purpose != TO_RUN_DRIVER)
    block_programs_signals();
}

void thread_take_back(const struct loan *loan) {
  prctl(PR_SET_NAME, loan->name);
  pthread_sigmask(SIG_SETMASK, &loan->mask, NULL);
}

int thread_start(pthread_t *thread, void *(*run)(void *), void *context) {
  struct loan loan;
  thread_lend(&loan, TO_START_THREADS);
  int error = pthread_create(thread, NULL, run, context);
  thread_take_back(&loan);
  return error;
}

bool thread_is_drivers(void) {
  char name[THREAD_NAME_BYTES] = "";
  prctl(PR_GET_NAME, name);
  return strcmp(name, driver_name) == 0;
}

bool thread_is_named_as_ours(const char *name) {
  return strcmp(name, runtime_name) == 0 || strcmp(name, driver_name) == 0;
}

int thread_cores(void) {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}
