/* Rank 0's side of the MPI link. MPI makes no progress while the program's own code runs, so a
 * thread does all the work: the program only queues commands for it, and goes on. */
#include "link/messages.h"
#include "link/roles.h"
#include "support/memory.h"

#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
  QUEUE_LENGTH = 256,
  MOST_UNTAKEN = 256, /* commands that may pile up inside MPI for a slow rank */
  LARGEST_KEPT = 512, /* words of a command whose memory a place in the queue keeps */
};

enum errand_kind { ERRAND_COMMAND, ERRAND_WAIT, ERRAND_STOP };

struct errand {
  enum errand_kind kind;
  int rank;
  struct command command;
  const void *payload;
  void *reply;
};

static struct {
  pthread_t thread;
  pthread_mutex_t lock;
  pthread_cond_t has_work, has_progressed;
  /* The thread owns the errands from `done` up to `queued`, and the program all others. */
  struct errand queue[QUEUE_LENGTH];
  uint64_t queued, done;
  uint64_t awaited; /* the program sleeps until `done` reaches this */
  atomic_bool failed;
  /* Only the thread uses these. */
  struct executor *executor;
  int rank_count;
  uint64_t *sent; /* commands to each rank */
  struct batch batch;
} root = {.lock = PTHREAD_MUTEX_INITIALIZER,
          .has_work = PTHREAD_COND_INITIALIZER,
          .has_progressed = PTHREAD_COND_INITIALIZER};

static void deliver(const struct errand *errand) {
  if (errand->rank == 0) {
    if (!executor_run(root.executor, &errand->command, errand->payload, errand->reply))
      root.failed = true;
    return;
  }
  struct command_header header = command_header(&errand->command);
  batch_receive(&root.batch, errand->rank, TAG_REPLY, errand->reply, header.reply_bytes);
  send_command(errand->rank, &errand->command, ++root.sent[errand->rank] % MOST_UNTAKEN == 0);
  batch_send(&root.batch, errand->rank, TAG_PAYLOAD, errand->payload, header.payload_bytes, true);
}

static void stop_workers(struct command *command) {
  command_begin(command, COMMAND_STOP, 0, 0);
  for (int rank = 1; rank < root.rank_count; rank++)
    send_command(rank, command, false);
}

static void run_errand(struct errand *errand) {
  if (errand->kind == ERRAND_COMMAND)
    deliver(errand);
  else if (!batch_wait(&root.batch))
    root.failed = true;
  if (errand->kind == ERRAND_STOP)
    stop_workers(&errand->command);
  if (errand->command.capacity > LARGEST_KEPT) {
    free(errand->command.words);
    errand->command = (struct command){0};
  }
}

static void *serve(void *unused) {
  (void)unused;
  pthread_mutex_lock(&root.lock);
  for (bool stopped = false; !stopped;) {
    while (root.done == root.queued)
      pthread_cond_wait(&root.has_work, &root.lock);
    struct errand *errand = &root.queue[root.done % QUEUE_LENGTH];
    pthread_mutex_unlock(&root.lock);
    run_errand(errand);
    stopped = errand->kind == ERRAND_STOP;
    pthread_mutex_lock(&root.lock);
    if (++root.done == root.awaited)
      pthread_cond_signal(&root.has_progressed);
  }
  pthread_mutex_unlock(&root.lock);
  return NULL;
}

/* The caller holds the lock. */
static void await(uint64_t done) {
  root.awaited = done;
  while (root.done < done)
    pthread_cond_wait(&root.has_progressed, &root.lock);
}

static void enqueue(struct errand wanted) {
  pthread_mutex_lock(&root.lock);
  if (root.queued - root.done == QUEUE_LENGTH)
    await(root.queued - QUEUE_LENGTH / 2);
  struct errand *errand = &root.queue[root.queued % QUEUE_LENGTH];
  struct command copy = errand->command;
  copy.count = 0;
  command_put_bytes(&copy, wanted.command.words, wanted.command.count * sizeof *copy.words);
  *errand = wanted;
  errand->command = copy;
  root.queued++;
  pthread_cond_signal(&root.has_work);
  if (wanted.kind != ERRAND_COMMAND)
    await(root.queued);
  pthread_mutex_unlock(&root.lock);
}

static bool send_later(int rank, const struct command *command, const void *payload, void *reply) {
  enqueue((struct errand){ERRAND_COMMAND, rank, *command, payload, reply});
  return !root.failed;
}

static bool wait_for_all(void) {
  enqueue((struct errand){.kind = ERRAND_WAIT});
  return !root.failed;
}

/* MPI is left by the thread that ends the program, which normally is the one that joined it. */
static void stop(void) {
  enqueue((struct errand){.kind = ERRAND_STOP});
  pthread_join(root.thread, NULL);
  leave_mpi();
}

/* The program's signals must reach its own threads, but a fault must still be seen. */
static int start_thread(void) {
  static const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGTRAP};
  sigset_t blocked, old;
  sigfillset(&blocked);
  for (size_t i = 0; i < sizeof faults / sizeof *faults; i++)
    sigdelset(&blocked, faults[i]);
  pthread_sigmask(SIG_SETMASK, &blocked, &old);
  int error = pthread_create(&root.thread, NULL, serve, NULL);
  pthread_sigmask(SIG_SETMASK, &old, NULL);
  return error;
}

struct link root_start(struct executor *executor, int rank_count) {
  root.executor = executor;
  root.rank_count = rank_count;
  root.sent = allocate(rank_count, sizeof *root.sent);
  int error = start_thread();
  if (error) {
    fprintf(stderr, "acccluster: error: cannot start a thread: %s\n", strerror(error));
    stop_workers(&root.queue[0].command);
    leave_mpi();
    _exit(EXIT_FAILURE);
  }
  return (struct link){rank_count, send_later, wait_for_all, stop};
}
