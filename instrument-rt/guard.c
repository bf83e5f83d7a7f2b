#include "guard.h"

#include <linux/membarrier.h>
#include <pthread.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { PAUSE_MICROSECONDS = 200 };

_Thread_local volatile enum guard_state guard_state;
atomic_bool guard_is_busy, guard_is_shared;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static _Thread_local enum guard_state state_outside;
static bool stays_shared;

static bool membarrier(int command) { return syscall(SYS_membarrier, command, 0, 0) == 0; }

void guard_start(void) {
  lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
  guard_is_busy = false;
  guard_is_shared = stays_shared = !membarrier(MEMBARRIER_CMD_REGISTER_PRIVATE_EXPEDITED);
  guard_state = GUARD_FAVOURED;
}

/* The system call is the fence that guard_enter leaves out, between its store and its load. */
static void share(const atomic_bool *is_urgent) {
  guard_is_shared = true;
  membarrier(MEMBARRIER_CMD_PRIVATE_EXPEDITED);
  while (guard_is_busy && !(is_urgent && *is_urgent))
    usleep(PAUSE_MICROSECONDS);
}

bool guard_lock(void) {
  if (guard_is_inside())
    return false;
  state_outside = guard_state;
  guard_state = GUARD_INSIDE_LOCKED;
  pthread_mutex_lock(&lock);
  if (state_outside != GUARD_FAVOURED && !stays_shared) {
    stays_shared = true;
    share(NULL);
  }
  return true;
}

void guard_unlock(void) {
  pthread_mutex_unlock(&lock);
  guard_state = state_outside;
}

void guard_visit(void (*action)(void), const atomic_bool *is_urgent) {
  enum guard_state outside = guard_state;
  guard_state = GUARD_INSIDE_LOCKED;
  bool has_lock = false;
  while (!(has_lock = pthread_mutex_trylock(&lock) == 0) && !*is_urgent)
    usleep(PAUSE_MICROSECONDS);
  if (has_lock)
    share(is_urgent);
  action();
  if (has_lock) {
    guard_is_shared = stays_shared;
    pthread_mutex_unlock(&lock);
  }
  guard_state = outside;
}
