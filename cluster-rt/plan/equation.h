/* Whether a sum of bounded integer multiples can fall in an interval. */
#ifndef ACCCLUSTER_PLAN_EQUATION_H
#define ACCCLUSTER_PLAN_EQUATION_H

#include "support/box.h"
#include "support/integers.h"

enum { EQUATION_MAX_TERMS = 2 * BOX_MAX_AXES + 2 };

/* low <= sum(coefficient * x) <= high, where each x runs from 0 to its extent. Set the two bounds
 * and zero the rest. */
struct equation {
  wide low, high;
  int count;
  struct {
    wide coefficient, extent;
  } terms[EQUATION_MAX_TERMS]; /* the coefficients are positive, and descend */
};

/* Adds coefficient * x, for a new x from `first` to `last`. */
void equation_add(struct equation *equation, wide coefficient, int64_t first, int64_t last);

/* False only if there is no solution. A search that takes too long answers true. */
bool equation_may_hold(const struct equation *equation);

#endif
