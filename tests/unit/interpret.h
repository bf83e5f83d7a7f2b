/* The naive meaning of footprint nodes: one value each, for one execution. */
#ifndef ACCCLUSTER_TESTS_INTERPRET_H
#define ACCCLUSTER_TESTS_INTERPRET_H

#include "sketch.h"

#include <stdbool.h>

struct value {
  bool exists; /* false in a loop that does not run, or where C leaves the result undefined */
  int64_t number;
};

/* What every ACC_OP_ELEMENT reads. Its pointer is at the first of these. */
enum { INDEX_ELEMENTS = 150 };
extern int16_t index_elements[INDEX_ELEMENTS];

typedef void execution(const struct value *values, void *context);

/* Calls `visit` for every combination of the inner counters at one point of the launch's loops.
 * The seed decides what is unknown. */
void interpret(const struct acc_kernel *kernel, const int64_t *indices, uint64_t *seed,
               execution *visit, void *context);

#endif
