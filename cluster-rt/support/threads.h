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

enum loan_purpose {
  TO_START_THREADS, /* they are the runtime's, and get none of the program's signals */
  TO_START_DRIVER,  /* likewise, but they are the driver's, as this one is meanwhile */
  TO_RUN_DRIVER,    /* this one is the driver's meanwhile, and still gets signals */
};

/* These go round a library's call. */
void thread_lend(struct loan *loan, enum loan_purpose purpose);
void thread_take_back(const struct loan *loan);

/* Safe in a signal handler. */
bool thread_is_drivers(void);

/* Whether a thread of that name is the runtime's or the driver's. */
bool thread_is_named_as_ours(const char *name);

/* The cores that this process may use. */
int thread_cores(void);

#endif
