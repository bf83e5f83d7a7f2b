/* The transits of requests that the program holds. Any thread may call these. */
#ifndef ACCCLUSTER_MPI_PENDING_H
#define ACCCLUSTER_MPI_PENDING_H

#include "mpi/transit.h"

/* Takes the transit of a call that has made a request, unless it failed. Returns `error`. */
int pending_adopt(struct transit *transit, int error, const MPI_Request *request);

bool pending_is_empty(void);

/* Takes a request's transits out, as a list that may be null. That comes before any call that may
 * complete the request, since MPI may give its handle to another thread straight afterwards. There
 * may be several: a library may have one handle for all calls that were complete at once. */
struct transit *pending_take(MPI_Request request);
void pending_put_back(struct transit *list);

/* Takes over an active request that the program has freed, and the list of its transits. */
void pending_orphan(struct transit *list);
/* Delivers those that are complete. With `is_last`, it gives the others to MPI. */
void pending_sweep(bool is_last);

#endif
