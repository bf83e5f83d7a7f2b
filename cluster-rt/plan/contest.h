/* Sorts the bytes that several ranks may write by which ranks those are. */
#ifndef ACCCLUSTER_PLAN_CONTEST_H
#define ACCCLUSTER_PLAN_CONTEST_H

#include "plan/demand.h"

/* All the bytes of a slot that these ranks, and no others, may write. */
struct contest {
  struct ranges bytes;
  int *ranks; /* in the order of their shares */
  int rank_count;
};

/* Copies are merged up a binomial tree whose subtrees are runs of the ranks, so later shares are
 * merged later. This is the rank that gets the copy at `place`, or -1. */
static inline int contest_parent(const struct contest *contest, int place) {
  return place ? contest->ranks[place & (place - 1)] : -1;
}

/* The caller frees the result, and each one's bytes and ranks. */
struct contest *contests_find(const struct demand *demand, int slot, const struct share *shares,
                              size_t *count);

#endif
