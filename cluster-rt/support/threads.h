/* The runtime's own threads. */
#ifndef ACCCLUSTER_SUPPORT_THREADS_H
#define ACCCLUSTER_SUPPORT_THREADS_H

#include <pthread.h>

/* As pthread_create, but the program's signals go on reaching only its own threads. */
int thread_start(pthread_t *thread, void *(*run)(void *), void *context);

/* The cores that this process may use. */
int thread_cores(void);

#endif
