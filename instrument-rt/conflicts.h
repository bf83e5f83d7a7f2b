/* Iterations of a parallel loop whose order matters. */
#ifndef ACCCLUSTER_INSTRUMENT_CONFLICTS_H
#define ACCCLUSTER_INSTRUMENT_CONFLICTS_H

#include "plan/launch.h"
#include "shadow.h"

struct contender {
  int32_t site;
  bool writes;
  uint32_t iteration; /* in source order, from 0 */
};

struct race {
  struct race *next;
  const struct array *array;
  int32_t kernel;
  struct contender first, second;
  int64_t offset, count;
  char *first_indices, *second_indices;
};

/* Whether the program promised that some of the launch's iterations are independent. */
bool conflicts_are_possible(const struct launch *launch);

/* The two iterations touched one element, and one changed it. That is no conflict if they stay in
 * order. Of `seen`, it needs the fields from `array` to `offset`. */
void conflicts_note(const struct launch *launch, const struct race *seen);

const struct race *conflicts_first(void);

#endif
