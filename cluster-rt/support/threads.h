/* The runtime's own threads, and the OpenCL driver's. */
#ifndef ACCCLUSTER_SUPPORT_THREADS_H
#define ACCCLUSTER_SUPPORT_THREADS_H

#include <pthread.h>
#include <signal.h>
#include <stdbool.h>

enum { THREAD_NAME_BYTES = 16 };

/* As pthread_create, but the program's signals go on reaching only its own threads. */
int thread_start(pthread_t *thread, void *(*run)(void *), void *context);

struct loan {
  char name[THREAD_NAME_BYTES];
  sigset_t mask;
};

/* Between these two, the thread counts as the driver's. Those that it starts do so for ever, and
 * with `starts_threads` they get none of the program's signals. */
void thread_lend(struct loan *loan, bool starts_threads);
void thread_take_back(const struct loan *loan);

/* Safe in a signal handler. */
bool thread_is_drivers(void);

/* The cores that this process may use. */
int thread_cores(void);

#endif
