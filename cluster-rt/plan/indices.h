/* A kernel's index arrays: those whose elements its footprints use. */
#ifndef ACCCLUSTER_PLAN_INDICES_H
#define ACCCLUSTER_PLAN_INDICES_H

#include "plan/form.h"
#include "plan/launch.h"
#include "plan/summary.h"

struct index_use {
  int64_t array;
  bool *bounds; /* one an array: some access to it depends on these indices */
  bool bounds_writes;
  bool is_restless; /* for the runtime: the last indices that it read did not last */
};

/* The caller ends the result with indices_free. */
struct index_use *indices_find(const struct acc_kernel *kernel, int *count);
void indices_free(struct index_use *uses, int count);

/* Covers what an ACC_OP_ELEMENT node loads at these offsets. It is empty if nothing is known, as
 * when `bindings` is null. */
struct spread indices_spread(const struct binding *bindings, struct acc_node node,
                             const struct form *offset);

/* Some value of the spread, or any value if that is empty. */
struct form indices_form(int64_t variable, struct spread spread);

#endif
