/* Async queues. Work reaches the ranks in the order of the calls, whatever its queue, so a queue is
 * only a note of how far the link must get before its work is complete. */
#ifndef ACCCLUSTER_DATA_QUEUES_H
#define ACCCLUSTER_DATA_QUEUES_H

#include "data/runtime.h"

enum { QUEUE_INITIAL_DEFAULT = -3 }; /* acc_async_default */

/* A queue's number, or ACC_NO_QUEUE. Ends the job if `queue` is no valid argument of async. */
int64_t queue_resolve(struct runtime *runtime, const struct acc_site *site, int64_t queue);

/* The rest take what that returns. */

/* Work is sent between these two. Without a queue, the second returns once the host's memory may be
 * used again. */
void queue_begin(struct runtime *runtime, int64_t queue);
void queue_end(struct runtime *runtime, int64_t queue);

/* Once one of these three has seen work complete, its errors and printing are out. */
bool queue_is_complete(struct runtime *runtime, int64_t queue);
bool queues_are_complete(struct runtime *runtime);

/* Makes `waiter`, or the host for ACC_NO_QUEUE, wait for a queue, or for all. */
void queue_wait(struct runtime *runtime, int64_t queue, int64_t waiter);
void queues_wait(struct runtime *runtime, int64_t waiter);

/* The position in the link's order at which the queue's work so far is complete. */
uint64_t queue_ticket(struct runtime *runtime, int64_t queue);

/* Waits until the devices are idle and all results are in. */
void queues_drain(struct runtime *runtime);

#endif
