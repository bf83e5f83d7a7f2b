/* Lets one thread at a time into the recorder. The thread that started the program enters with no
 * atomic instruction until another comes, since it does so for every load and store. */
#ifndef ACCCLUSTER_INSTRUMENT_GUARD_H
#define ACCCLUSTER_INSTRUMENT_GUARD_H

#include <stdatomic.h>
#include <stdbool.h>

enum guard_state { GUARD_OUTSIDE, GUARD_FAVOURED, GUARD_INSIDE_FREELY, GUARD_INSIDE_LOCKED };

extern _Thread_local volatile enum guard_state guard_state;
extern atomic_bool guard_is_busy, guard_is_shared;

/* Favours the calling thread. A forked child calls it again. */
void guard_start(void);

bool guard_lock(void);
void guard_unlock(void);

/* Returns false, and must not be followed by guard_leave, if the thread is inside already: it is
 * then running a signal handler, or the program's own malloc. */
static inline bool guard_enter(void) {
  if (__builtin_expect(guard_state != GUARD_FAVOURED, false))
    return guard_lock();
  guard_state = GUARD_INSIDE_FREELY;
  atomic_store_explicit(&guard_is_busy, true, memory_order_relaxed);
  atomic_signal_fence(memory_order_seq_cst);
  if (__builtin_expect(!atomic_load_explicit(&guard_is_shared, memory_order_acquire), true))
    return true;
  atomic_store_explicit(&guard_is_busy, false, memory_order_release);
  guard_state = GUARD_FAVOURED;
  return guard_lock();
}

static inline void guard_leave(void) {
  if (__builtin_expect(guard_state == GUARD_INSIDE_LOCKED, false)) {
    guard_unlock();
    return;
  }
  atomic_store_explicit(&guard_is_busy, false, memory_order_release);
  guard_state = GUARD_FAVOURED;
}

static inline bool guard_is_inside(void) { return guard_state >= GUARD_INSIDE_FREELY; }

/* Runs the action inside, from a thread that is not the program's, and leaves the first thread
 * favoured. Once *is_urgent, it stops waiting for whoever is inside. */
void guard_visit(void (*action)(void), const atomic_bool *is_urgent);

#endif
