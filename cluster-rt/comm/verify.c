/* Shares no code or bookkeeping with the schedulers, so that their mistakes cannot hide here. */
#include "comm/steps.h"

#include "support/memory.h"

#include <limits.h>
#include <stdlib.h>

enum { NEVER = INT_MAX, BEFORE_THE_START = -1 };

/* A rank that has a message, or is to get it. */
struct holding {
  int message, rank;
  int arrival; /* a step */
};

struct replay {
  const struct pattern *pattern;
  struct holding *holdings;
  size_t count;
  int *sent, *received; /* by rank: the last step in which it did, from 1 */
};

static int compare_holdings(const void *left, const void *right) {
  const struct holding *a = left, *b = right;
  if (a->message != b->message)
    return a->message < b->message ? -1 : 1;
  return (a->rank > b->rank) - (a->rank < b->rank);
}

static void list_holdings(struct replay *replay) {
  const struct pattern *pattern = replay->pattern;
  for (int number = 0; number < pattern->message_count; number++) {
    const struct message *message = &pattern->messages[number];
    replay->holdings[replay->count++] = (struct holding){number, message->from, BEFORE_THE_START};
    for (int i = 0; i < message->count; i++)
      replay->holdings[replay->count++] =
          (struct holding){number, pattern->receivers[message->first + i], NEVER};
  }
  qsort(replay->holdings, replay->count, sizeof *replay->holdings, compare_holdings);
}

static struct holding *find(const struct replay *replay, int message, int rank) {
  return bsearch(&(struct holding){message, rank, 0}, replay->holdings, replay->count,
                 sizeof *replay->holdings, compare_holdings);
}

static const char *fault_of(struct replay *replay, const struct send *send) {
  const struct holding *source = find(replay, send->message, send->from);
  struct holding *target = find(replay, send->message, send->to);
  if (!source || source->arrival >= send->step)
    return "the sender does not have it yet";
  if (!target)
    return "it is not meant for that rank";
  if (target->arrival != NEVER)
    return "the receiver has it already";
  if (replay->sent[send->from] > send->step)
    return "the sender sends another in that step";
  if (replay->received[send->to] > send->step)
    return "the receiver receives another in that step";
  target->arrival = send->step;
  replay->sent[send->from] = replay->received[send->to] = send->step + 1;
  return NULL;
}

static char *play(struct replay *replay, const struct steps *steps) {
  for (int i = 0, step = 0; i < steps->send_count; step = steps->sends[i++].step) {
    const struct send *send = &steps->sends[i];
    const char *fault = send->step < step || send->step >= steps->count ? "it is out of order"
                                                                        : fault_of(replay, send);
    if (fault)
      return format_text("step %d sends message %d from rank %d to rank %d, but %s", send->step + 1,
                         send->message, send->from, send->to, fault);
  }
  for (size_t i = 0; i < replay->count; i++)
    if (replay->holdings[i].arrival == NEVER)
      return format_text("message %d never reaches rank %d", replay->holdings[i].message,
                         replay->holdings[i].rank);
  return NULL;
}

char *steps_verify(const struct pattern *pattern, const struct steps *steps) {
  struct replay replay = {
      pattern,
      allocate((size_t)pattern->message_count + pattern->delivery_count, sizeof(struct holding)), 0,
      allocate(pattern->rank_count, sizeof(int)), allocate(pattern->rank_count, sizeof(int))};
  list_holdings(&replay);
  char *fault = play(&replay, steps);
  free(replay.holdings);
  free(replay.sent);
  free(replay.received);
  return fault;
}
