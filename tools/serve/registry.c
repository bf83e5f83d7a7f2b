#include "books.h"
#include "device/landlord.h"
#include "support/integers.h"
#include "support/memory.h"
#include "vetting.h"

#include <inttypes.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/eventfd.h>
#include <sys/socket.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t departure = PTHREAD_COND_INITIALIZER;
static struct books books;

static struct note *post(struct client *client, enum note_kind kind, int64_t handle) {
  client->outbox = reserve(client->outbox, &client->note_capacity, client->note_count + 1,
                           sizeof *client->outbox);
  client->outbox[client->note_count] = (struct note){.kind = kind, .handle = handle};
  eventfd_write(client->bell, 1);
  return &client->outbox[client->note_count++];
}

static void grant_launch(struct tenant *tenant) {
  books.launches_admitted++;
  post((struct client *)tenant, NOTE_GRANT, 0);
}

static void evict(struct lodging *lodging) {
  books.bytes_evicted += lodging->bytes;
  post((struct client *)lodging->tenant, NOTE_EVICT, ((struct variable *)lodging)->handle);
}

static void grant_loan(struct loan *loan) {
  post((struct client *)((char *)loan - offsetof(struct client, loan)), NOTE_GRANT, 0);
}

void registry_start(struct limits limits, const char *device) {
  books.limits = limits;
  books.device = duplicate_text(device);
  make_printable(books.device);
  admission_start(&books.admission, limits.memory, grant_launch, evict);
  banker_start(&books.banker, limits.host_memory, grant_loan);
  TAILQ_INIT(&books.clients);
}

static void advance_and_unlock(void) {
  banker_advance(&books.banker);
  admission_advance(&books.admission);
  pthread_mutex_unlock(&lock);
}

struct census {
  int64_t clients, key_clients, key_bytes;
  struct job *job; /* null if it is new */
};

static struct census take_census(const struct key *key, uint64_t job) {
  struct census census = {0};
  const struct client *client;
  TAILQ_FOREACH (client, &books.clients, all) {
    census.clients++;
    if (client->key != key)
      continue;
    census.key_clients++;
    census.key_bytes += client->bytes;
    if (job && client->hello.job == job)
      census.job = client->job;
  }
  return census;
}

static struct job *open_job(const struct key *key) {
  struct job *job = allocate(1, sizeof *job);
  banker_open(&books.banker, &job->account,
              smaller(books.limits.job_memory, key && key->memory ? key->memory : INT64_MAX));
  return job;
}

static bool is_over_quota(const struct key *key, struct census census) {
  return key && key->connections && census.key_clients >= key->connections;
}

/* A program that has just ended keeps its place until its worker has too. */
static struct census await_place(const struct key *key, uint64_t job) {
  struct timespec deadline;
  clock_gettime(CLOCK_MONOTONIC, &deadline);
  deadline.tv_sec++;
  for (int error = 0;;) {
    struct census census = take_census(key, job);
    if (error || (census.clients < books.limits.connections && !is_over_quota(key, census)))
      return census;
    error = pthread_cond_clockwait(&departure, &lock, CLOCK_MONOTONIC, &deadline);
  }
}

struct client *registry_join(const struct hello *hello, const struct key *key, int bell,
                             char **refusal) {
  struct client *client = NULL;
  pthread_mutex_lock(&lock);
  struct census census = await_place(key, hello->job);
  if (census.clients >= books.limits.connections) {
    *refusal = format_text("its limit of %" PRId64 " connections is reached; try later, or raise "
                           "its --connections",
                           books.limits.connections);
  } else if (is_over_quota(key, census)) {
    *refusal = format_text("the key '%s' has used its quota of %" PRId64 " connections", key->name,
                           key->connections);
  } else {
    client = allocate(1, sizeof *client);
    *client = (struct client){
        .hello = *hello, .key = key, .job = census.job ? census.job : open_job(key), .bell = bell};
    client->job->ranks++;
    TAILQ_INSERT_TAIL(&books.clients, client, all);
  }
  pthread_mutex_unlock(&lock);
  return client;
}

static void forget(struct client *client, struct variable *variable) {
  if (client->loan.account && variable == client->newest)
    banker_withdraw(&books.banker, &client->loan);
  else
    banker_repay(&books.banker, &client->job->account, variable->size);
  admission_vacate(&books.admission, &variable->lodging);
  client->bytes -= variable->size;
  client->variables[variable->handle] = NULL;
  free(variable->name);
  free(variable);
}

void registry_leave(struct client *client) {
  pthread_mutex_lock(&lock);
  admission_withdraw(&books.admission, &client->tenant);
  for (size_t i = 0; i < client->variable_capacity; i++)
    if (client->variables[i])
      forget(client, client->variables[i]);
  if (!--client->job->ranks) {
    banker_close(&client->job->account);
    free(client->job);
  }
  TAILQ_REMOVE(&books.clients, client, all);
  pthread_cond_broadcast(&departure);
  advance_and_unlock();
  free((void *)client->variables);
  free(client->outbox);
  free(client);
}

static bool ask_to_hold(struct client *client, int64_t bytes) {
  const struct key *key = client->key;
  struct account *account = &client->job->account;
  if (key && key->memory && bytes > key->memory - take_census(key, 0).key_bytes)
    snprintf(post(client, NOTE_REFUSE, 0)->text, sizeof client->outbox->text,
             "the clients of the key '%s' may keep %" PRId64 " bytes present together", key->name,
             key->memory);
  else if (!banker_ask(&books.banker, account, &client->loan, bytes))
    snprintf(post(client, NOTE_REFUSE, 0)->text, sizeof client->outbox->text,
             "a job may keep %" PRId64 " bytes present, and this one has %" PRId64
             "; raise acc-serve's --job-memory",
             account->claim, account->held + account->asked);
  return client->loan.account;
}

static bool hold(struct client *client, const struct note *note) {
  if (note->bytes <= 0 || note->handle < 0 || note->handle >= FIRST_ARRAY_HANDLE + MOST_NUMBERS)
    return false;
  if (!ask_to_hold(client, note->bytes))
    return true;
  struct variable *variable = allocate(1, sizeof *variable);
  *variable = (struct variable){.handle = note->handle,
                                .size = note->bytes,
                                .name = format_text("%.*s", (int)sizeof note->text, note->text)};
  make_printable(variable->name);
  client->variables =
      (struct variable **)reserve((void *)client->variables, &client->variable_capacity,
                                  note->handle + 1, sizeof(struct variable *));
  client->variables[note->handle] = client->newest = variable;
  client->bytes += note->bytes;
  return true;
}

/* On a CPU, a stray kernel can make its worker say anything. */
static bool hear(struct client *client, const struct note *note) {
  struct variable *variable =
      (size_t)note->handle < client->variable_capacity ? client->variables[note->handle] : NULL;
  bool is_waiting = client->tenant.is_waiting || client->loan.account;
  if (note->kind == NOTE_HOLD)
    return !is_waiting && !variable && hold(client, note);
  if (note->kind == NOTE_WANT)
    return !is_waiting && variable &&
           admission_want(&books.admission, &client->tenant, &variable->lodging, note->bytes);
  if (note->kind == NOTE_ASK && !is_waiting)
    admission_ask(&books.admission, &client->tenant);
  else if (note->kind == NOTE_USED && variable)
    admission_touch(&books.admission, &variable->lodging);
  else if (note->kind == NOTE_VACATE && variable)
    admission_vacate(&books.admission, &variable->lodging);
  else if (note->kind == NOTE_FORGET && variable && !variable->lodging.is_wanted)
    forget(client, variable);
  else
    return note->kind == NOTE_FORGET && !variable; /* of a store that was refused */
  return true;
}

bool registry_hear(struct client *client, const struct note *note) {
  pthread_mutex_lock(&lock);
  bool makes_sense = hear(client, note);
  advance_and_unlock();
  return makes_sense;
}

void registry_tick(void) {
  pthread_mutex_lock(&lock);
  admission_tick(&books.admission);
  advance_and_unlock();
}

bool registry_tell(struct client *client, int socket) {
  pthread_mutex_lock(&lock);
  while (client->sent_count < client->note_count &&
         send(socket, &client->outbox[client->sent_count], sizeof *client->outbox,
              MSG_DONTWAIT | MSG_NOSIGNAL) > 0)
    client->sent_count++;
  bool has_more = client->sent_count < client->note_count;
  if (!has_more)
    client->sent_count = client->note_count = 0;
  pthread_mutex_unlock(&lock);
  return has_more;
}

char *registry_status(void) {
  pthread_mutex_lock(&lock);
  char *text = table_json(&books);
  pthread_mutex_unlock(&lock);
  return text;
}
