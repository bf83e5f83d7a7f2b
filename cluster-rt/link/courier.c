#include "link/courier.h"

#include "link/waiting.h"
#include "support/clock.h"
#include "support/threads.h"

#include <stdatomic.h>
#include <stdlib.h>

enum {
  QUEUE_LENGTH = 1024,
  LARGEST_KEPT = 512, /* words of a command whose memory a place in the queue keeps */
};

enum errand_kind { ERRAND_COMMAND, ERRAND_ACTION, ERRAND_STOP };

struct errand {
  enum errand_kind kind;
  int rank;
  struct command command;
  const void *payload;
  void *reply; /* or the action's context */
  link_action *action;
};

static struct {
  struct route route;
  pthread_t thread;
  pthread_mutex_t lock;
  pthread_cond_t has_work, has_progressed;
  /* The thread owns the errands from `done` up to `queued`, and the program all others. */
  struct errand queue[QUEUE_LENGTH];
  _Atomic uint64_t queued, done;
  uint64_t awaited; /* the program sleeps until `done` reaches this */
  atomic_bool failed;
} courier = {.lock = PTHREAD_MUTEX_INITIALIZER,
             .has_work = PTHREAD_COND_INITIALIZER,
             .has_progressed = PTHREAD_COND_INITIALIZER};

static void run_errand(struct errand *errand) {
  bool sound =
      errand->kind == ERRAND_COMMAND
          ? courier.route.deliver(errand->rank, &errand->command, errand->payload, errand->reply)
          : courier.route.settle();
  if (!sound)
    courier.failed = true;
  if (errand->action)
    errand->action(errand->reply);
  if (errand->command.capacity > LARGEST_KEPT) {
    free(errand->command.words);
    errand->command = (struct command){0};
  }
}

/* Until the counter reaches the value, or it is time to sleep. The caller does not hold the lock.
 */
static void watch(const _Atomic uint64_t *counter, uint64_t value) {
  if (*counter < value)
    for (int64_t since = nanoseconds(); *counter < value && waiting_stay_awake(since);)
      ;
}

static void *serve(void *unused) {
  (void)unused;
  for (bool stopped = false; !stopped;) {
    watch(&courier.queued, courier.done + 1);
    pthread_mutex_lock(&courier.lock);
    while (courier.done == courier.queued)
      pthread_cond_wait(&courier.has_work, &courier.lock);
    struct errand *errand = &courier.queue[courier.done % QUEUE_LENGTH];
    pthread_mutex_unlock(&courier.lock);
    run_errand(errand);
    stopped = errand->kind == ERRAND_STOP;
    pthread_mutex_lock(&courier.lock);
    if (++courier.done == courier.awaited)
      pthread_cond_signal(&courier.has_progressed);
    pthread_mutex_unlock(&courier.lock);
  }
  return NULL;
}

/* The caller holds the lock. */
static void await(uint64_t done) {
  courier.awaited = done;
  while (courier.done < done)
    pthread_cond_wait(&courier.has_progressed, &courier.lock);
}

static uint64_t enqueue(struct errand wanted) {
  pthread_mutex_lock(&courier.lock);
  if (courier.queued - courier.done == QUEUE_LENGTH)
    await(courier.queued - QUEUE_LENGTH / 2);
  struct errand *errand = &courier.queue[courier.queued % QUEUE_LENGTH];
  struct command copy = errand->command;
  copy.count = 0;
  command_put_bytes(&copy, wanted.command.words, wanted.command.count * sizeof *copy.words);
  *errand = wanted;
  errand->command = copy;
  uint64_t ticket = ++courier.queued;
  pthread_cond_signal(&courier.has_work);
  pthread_mutex_unlock(&courier.lock);
  return ticket;
}

bool courier_send(int rank, const struct command *command, const void *payload, void *reply) {
  enqueue((struct errand){ERRAND_COMMAND, rank, *command, payload, reply, NULL});
  return !courier.failed;
}

uint64_t courier_then(link_action *action, void *context) {
  return enqueue((struct errand){.kind = ERRAND_ACTION, .reply = context, .action = action});
}

bool courier_has_reached(uint64_t ticket) { return courier.done >= ticket; }
bool courier_is_idle(void) { return courier_has_reached(courier.queued); }

bool courier_wait_for(uint64_t ticket) {
  watch(&courier.done, ticket);
  if (!courier_has_reached(ticket)) {
    pthread_mutex_lock(&courier.lock);
    await(ticket);
    pthread_mutex_unlock(&courier.lock);
  }
  return !courier.failed;
}

void courier_stop(link_action *last) {
  enqueue((struct errand){.kind = ERRAND_STOP, .action = last});
  pthread_join(courier.thread, NULL);
}

int courier_start(struct route route) {
  courier.route = route;
  return thread_start(&courier.thread, serve, NULL);
}
