/* Ends the job well when the program does not exit in the usual way: by a signal, a crash, _exit,
 * or exit() in a signal handler. Private to link/. */
#ifndef ACCCLUSTER_LINK_ENDINGS_H
#define ACCCLUSTER_LINK_ENDINGS_H

#include <stdbool.h>

/* On every rank, before its link starts. */
void endings_start(bool program_has_mpi);

/* On rank 0 of several. `stop` lets the other ranks go, and returns whether any of them was
 * signalled. Returns 0, or an errno. */
int endings_lead(bool (*stop)(void));

/* Call it once main has begun: a handler that is registered earlier runs after the destructors. */
void endings_watch_exit(void);

/* Calls that `stop`, and sees to leaving MPI. If another thread has, it waits for that one to end
 * the process. */
void endings_stop(void);

/* On the other ranks. */
void endings_follow(int rank);
bool endings_was_signalled(void);

#endif
