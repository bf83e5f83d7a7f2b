/* What a launch brings back: failed checks, the ranks' parts of its reductions, and its printing.
 */
#ifndef ACCCLUSTER_DATA_RESULTS_H
#define ACCCLUSTER_DATA_RESULTS_H

#include "data/runtime.h"

/* A launch's arguments, as the program passed them. */
struct arguments {
  const struct acc_array_argument *arrays;
  const uint64_t *scalars;
  void *const *variables;
  /* Null, or called after each run of the kernel. Returns the bounds of another run, or null. They
   * are within the first, and it may change scalars that no footprint uses. */
  const struct acc_bounds *(*resume)(struct runtime *runtime, void *context, uint64_t *scalars);
  void *context;
};

/* The replies of the ranks that have a share. Null if the kernel has nothing to bring back. `sizes`
 * is as in COMMAND_RUN. */
struct outcome *results_expect(const struct runtime *runtime, const struct launch *launch,
                               const struct share *shares, const int64_t *sizes);
int64_t results_bytes(const struct outcome *outcome);         /* of one reply; 0 for null */
void *results_reply(const struct outcome *outcome, int rank); /* null for null */

/* Call it once the launch has been sent. It queues the combining of each reduction with its
 * variable, and takes the outcome over. */
void results_collect(struct runtime *runtime, struct outcome *outcome,
                     const struct arguments *arguments, const int64_t *sizes);

/* For the launches that the link has completed, in order: prints what they print, and ends the job
 * if a check failed. */
void results_report(struct runtime *runtime);

#endif
