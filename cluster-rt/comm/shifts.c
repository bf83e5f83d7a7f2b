/* Sends of one stride never conflict unless they share a sender, so they make a group that one line
 * of code performs. Each group, largest first, joins the earliest step where its ranks are free.
 * This suits halos, rings and all-to-alls. On an irregular pattern it may take more steps than
 * colouring, and it gives up when the search costs more than a few probes for each send. */
#include "comm/methods.h"

#include "support/integers.h"
#include "support/memory.h"

#include <stdlib.h>

enum { PROBES_A_SEND = 16, SPARE_PROBES = 1 << 14 };

struct member {
  struct send send; /* its step is its round, until it is placed */
  int stride, copy; /* how many sends of that round and stride its sender has before it */
};

struct group {
  struct member *members;
  int count, round;
};

/* Rank r sends through port 2r, and receives through port 2r + 1. */
struct calendar {
  uint64_t *taken; /* a hash set of ports and steps, in which 0 is no entry */
  size_t mask;
  int *first_free; /* by port */
  int *ready;      /* by delivery: the step after it */
  int64_t probes_left;
};

static uint64_t key_of(int port, int step) { return (uint64_t)(port + 1) << 32 | (uint32_t)step; }

static uint64_t *entry_for(const struct calendar *calendar, int port, int step) {
  uint64_t key = key_of(port, step);
  size_t place = hash_word(hash_word(0, key), 0) & calendar->mask;
  while (calendar->taken[place] && calendar->taken[place] != key)
    place = (place + 1) & calendar->mask;
  return &calendar->taken[place];
}

static void take(struct calendar *calendar, int port, int step) {
  *entry_for(calendar, port, step) = key_of(port, step);
  while (*entry_for(calendar, port, calendar->first_free[port]))
    calendar->first_free[port]++;
}

static bool fits(struct calendar *calendar, struct group group, int step) {
  for (int i = 0; i < group.count; i++) {
    const struct send *send = &group.members[i].send;
    calendar->probes_left--;
    if (*entry_for(calendar, 2 * send->from, step) || *entry_for(calendar, 2 * send->to + 1, step))
      return false;
  }
  return true;
}

static int earliest_step(const struct calendar *calendar, struct group group) {
  int64_t step = 0;
  for (int i = 0; i < group.count; i++) {
    const struct send *send = &group.members[i].send;
    step = larger(step, calendar->first_free[2 * send->from]);
    step = larger(step, calendar->first_free[2 * send->to + 1]);
    if (send->feeder != FROM_THE_SOURCE)
      step = larger(step, calendar->ready[send->feeder]);
  }
  return (int)step;
}

static void place(struct calendar *calendar, struct group group, struct send *sends) {
  int step = earliest_step(calendar, group);
  while (!fits(calendar, group, step))
    step++;
  for (int i = 0; i < group.count; i++) {
    struct send send = group.members[i].send;
    send.step = step;
    sends[send.delivery] = send;
    take(calendar, 2 * send.from, step);
    take(calendar, 2 * send.to + 1, step);
    calendar->ready[send.delivery] = step + 1;
  }
}

static int compare_members(const void *left, const void *right) {
  const struct member *a = left, *b = right;
  if (a->send.step != b->send.step)
    return a->send.step - b->send.step;
  return a->stride != b->stride ? a->stride - b->stride : a->copy - b->copy;
}

static int compare_groups(const void *left, const void *right) {
  const struct group *a = left, *b = right;
  if (a->round != b->round)
    return a->round - b->round;
  return a->count != b->count ? b->count - a->count : (int)(a->members - b->members);
}

/* The trees' sends are by round, stride and sender, so copies are neighbours. */
static struct member *list_members(const struct steps *trees, int rank_count) {
  struct member *members = allocate(trees->send_count, sizeof *members);
  for (int i = 0; i < trees->send_count; i++) {
    const struct send *send = &trees->sends[i];
    bool is_copy =
        i && send[-1].step == send->step && send[-1].from == send->from && send[-1].to == send->to;
    members[i] = (struct member){*send, stride_between(send->from, send->to, rank_count),
                                 is_copy ? members[i - 1].copy + 1 : 0};
  }
  qsort(members, trees->send_count, sizeof *members, compare_members);
  return members;
}

static int list_groups(struct member *members, int member_count, struct group *groups) {
  int count = 0;
  for (int i = 0; i < member_count; i++) {
    if (!i || compare_members(&members[i - 1], &members[i]))
      groups[count++] = (struct group){&members[i], 0, members[i].send.step};
    groups[count - 1].count++;
  }
  qsort(groups, count, sizeof *groups, compare_groups);
  return count;
}

static struct calendar calendar_new(int rank_count, int send_count) {
  size_t size = 4;
  while (size < 4 * (size_t)send_count)
    size *= 2;
  return (struct calendar){allocate(size, sizeof(uint64_t)), size - 1,
                           allocate(2 * rank_count, sizeof(int)), allocate(send_count, sizeof(int)),
                           (int64_t)send_count * PROBES_A_SEND + SPARE_PROBES};
}

struct steps shifts_schedule(const struct pattern *pattern, const struct steps *trees) {
  int count = trees->send_count, placed = 0;
  struct member *members = list_members(trees, pattern->rank_count);
  struct group *groups = allocate(count, sizeof *groups);
  int group_count = list_groups(members, count, groups);
  struct calendar calendar = calendar_new(pattern->rank_count, count);
  struct send *sends = allocate(count, sizeof *sends);
  while (placed < group_count && calendar.probes_left > 0)
    place(&calendar, groups[placed++], sends);
  free(calendar.taken);
  free(calendar.first_free);
  free(calendar.ready);
  free(groups);
  free(members);
  if (placed == group_count)
    return (struct steps){sends, count, 0, METHOD_SHIFTS};
  free(sends);
  return (struct steps){0};
}
