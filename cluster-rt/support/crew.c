#include "support/crew.h"

#include "support/clock.h"
#include "support/integers.h"
#include "support/threads.h"

#include <sched.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <string.h>

enum {
  SLICE_BYTES = 128 << 10,
  MOST_HELPERS = 11,
  VIGIL = 500 * MICROSECOND, /* copies come in bursts, and waking takes as long as one of them */
};

/* Whoever takes a slice may read the copy's description, which stays until every slice is done. */
static struct {
  pthread_mutex_t lock;
  pthread_cond_t has_work;
  bool is_hired;
  char *to;
  const char *from;
  int64_t bytes;
  _Atomic int64_t untaken, unfinished; /* slices */
} crew = {.lock = PTHREAD_MUTEX_INITIALIZER, .has_work = PTHREAD_COND_INITIALIZER};

/* Returns whether there was one. */
static bool copy_a_slice(void) {
  int64_t left = crew.untaken;
  while (left && !atomic_compare_exchange_weak(&crew.untaken, &left, left - 1))
    ;
  if (!left)
    return false;
  int64_t start = (left - 1) * SLICE_BYTES;
  memcpy(crew.to + start, crew.from + start, smaller(SLICE_BYTES, crew.bytes - start));
  crew.unfinished--;
  return true;
}

static void *help(void *unused) {
  for (;;) {
    for (int64_t since = nanoseconds(); nanoseconds() - since < VIGIL;)
      if (copy_a_slice())
        since = nanoseconds();
    pthread_mutex_lock(&crew.lock);
    while (!crew.untaken)
      pthread_cond_wait(&crew.has_work, &crew.lock);
    pthread_mutex_unlock(&crew.lock);
  }
  return unused;
}

/* The caller copies too, so a helper that cannot be started is only missed. */
static void hire(void) {
  crew.is_hired = true;
  pthread_t thread;
  for (int64_t count = smaller(divide_up(thread_cores() * 3, 4) - 1, MOST_HELPERS); count > 0;
       count--)
    thread_start(&thread, help, NULL);
}

void crew_copy(char *to, const char *from, int64_t bytes) {
  if (!crew.is_hired)
    hire();
  crew.to = to;
  crew.from = from;
  crew.bytes = bytes;
  crew.unfinished = divide_up(bytes, SLICE_BYTES);
  pthread_mutex_lock(&crew.lock);
  crew.untaken = crew.unfinished;
  pthread_cond_broadcast(&crew.has_work);
  pthread_mutex_unlock(&crew.lock);
  while (crew.unfinished)
    if (!copy_a_slice() && crew.unfinished)
      sched_yield();
}
