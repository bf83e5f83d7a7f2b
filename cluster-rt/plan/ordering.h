/* Decides which loops of a launch must keep their iterations in order, and how. */
#ifndef ACCCLUSTER_PLAN_ORDERING_H
#define ACCCLUSTER_PLAN_ORDERING_H

#include "plan/launch.h"

struct ordering {
  unsigned ordered; /* a bit for each loop that every work-item runs whole */
  int loop, array;  /* the outermost of them, and an array through which it may depend on itself */
  bool stepped;     /* that loop's iterations are to be launched one by one instead */
};

/* Whether iterations that differ in the loop are promised or proved to be independent. That holds
 * only within one iteration of an ordered loop outside it. */
static inline bool ordering_frees(struct ordering ordering, int loop) {
  return !(ordering.ordered & ((2u << loop) - 1));
}

struct ordering ordering_choose(const struct launch *launch);

#endif
