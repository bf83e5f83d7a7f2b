#include "data/queues.h"

#include "data/results.h"
#include "support/memory.h"

#include <inttypes.h>

struct queue {
  int64_t number;
  uint64_t ticket;
};

int64_t queue_resolve(struct runtime *runtime, const struct acc_site *site, int64_t queue) {
  if (queue < QUEUE_INITIAL_DEFAULT) {
    report_error(site,
                 "%" PRId64 " is not a queue; use a number from 0 up, acc_async_noval or "
                 "acc_async_sync",
                 queue);
    runtime_abort(runtime);
  }
  if (queue == ACC_DEFAULT_QUEUE)
    return runtime->queues.default_queue;
  return queue == QUEUE_INITIAL_DEFAULT ? 0 : queue;
}

/* Also forgets the queues that have nothing left to do. */
static void raise_ticket(struct runtime *runtime, int64_t number, uint64_t ticket) {
  struct queues *queues = &runtime->queues;
  size_t kept = 0;
  for (size_t i = 0; i < queues->count; i++) {
    struct queue queue = queues->busy[i];
    if (queue.number == number)
      ticket = queue.ticket > ticket ? queue.ticket : ticket;
    else if (!runtime->link.has_reached(queue.ticket))
      queues->busy[kept++] = queue;
  }
  queues->busy = reserve(queues->busy, &queues->capacity, kept + 1, sizeof *queues->busy);
  queues->busy[kept] = (struct queue){number, ticket};
  queues->count = kept + 1;
  queues->last_ticket = ticket > queues->last_ticket ? ticket : queues->last_ticket;
}

/* Launches on one queue follow each other with nothing between. Only when the program turns to
 * another queue, or asks, do the ranks have to say that their kernels have ended. */
static void close_open_queue(struct runtime *runtime) {
  struct queues *queues = &runtime->queues;
  if (!queues->is_open)
    return;
  queues->is_open = false;
  runtime->link.set_background(true);
  raise_ticket(runtime, queues->open, runtime_fence(runtime));
  runtime->link.set_background(false);
}

void queue_begin(struct runtime *runtime, int64_t queue) {
  if (queue == ACC_NO_QUEUE)
    return;
  if (queue != runtime->queues.open)
    close_open_queue(runtime);
  runtime->link.set_background(true);
}

void queue_end(struct runtime *runtime, int64_t queue) {
  if (queue != ACC_NO_QUEUE) {
    runtime->link.set_background(false);
    runtime->queues.is_open = true;
    runtime->queues.open = queue;
  } else if (runtime->must_settle && runtime->has_borrowed) {
    runtime_settle(runtime);
    results_report(runtime);
  }
  runtime->must_settle = false;
  runtime_check(runtime);
}

uint64_t queue_ticket(struct runtime *runtime, int64_t queue) {
  const struct queues *queues = &runtime->queues;
  if (queue == queues->open)
    close_open_queue(runtime);
  for (size_t i = 0; i < queues->count; i++)
    if (queues->busy[i].number == queue)
      return queues->busy[i].ticket;
  return 0;
}

static uint64_t last_ticket(struct runtime *runtime) {
  close_open_queue(runtime);
  return runtime->queues.last_ticket;
}

static void wait_for(struct runtime *runtime, uint64_t ticket, int64_t waiter) {
  if (waiter != ACC_NO_QUEUE) {
    raise_ticket(runtime, waiter, ticket);
    return;
  }
  runtime_wait_for(runtime, ticket);
  if (runtime->has_borrowed && !runtime->queues.is_open && ticket >= runtime->queues.last_ticket)
    runtime_settle(runtime);
  results_report(runtime);
}

void queue_wait(struct runtime *runtime, int64_t queue, int64_t waiter) {
  wait_for(runtime, queue_ticket(runtime, queue), waiter);
}

void queues_wait(struct runtime *runtime, int64_t waiter) {
  /* Launches on no queue are waited for too, so that a program can time them. */
  wait_for(runtime, last_ticket(runtime), waiter);
  if (waiter == ACC_NO_QUEUE && runtime->has_launched)
    queues_drain(runtime);
}

static bool is_complete(struct runtime *runtime, uint64_t ticket) {
  if (!runtime->link.has_reached(ticket))
    return false;
  wait_for(runtime, ticket, ACC_NO_QUEUE);
  return true;
}

bool queue_is_complete(struct runtime *runtime, int64_t queue) {
  return is_complete(runtime, queue_ticket(runtime, queue));
}

bool queues_are_complete(struct runtime *runtime) {
  return is_complete(runtime, last_ticket(runtime));
}

void queues_drain(struct runtime *runtime) {
  runtime_finish(runtime);
  runtime->queues.is_open = false;
  results_report(runtime);
}
