/* What a launch brings back: failed checks and the ranks' parts of its reductions. */
#ifndef ACCCLUSTER_DATA_RESULTS_H
#define ACCCLUSTER_DATA_RESULTS_H

#include "data/runtime.h"

/* The words that each rank replies; 0 if the kernel has nothing to bring back. */
int64_t results_words(const struct acc_kernel *kernel);

/* `replies` has those words for every rank; only ranks with a share have filled them in. Ends the
 * job if a check failed, and otherwise combines each reduction with its variable. */
void results_apply(struct runtime *runtime, const struct acc_kernel *kernel,
                   const struct share *shares, const uint64_t *replies, void *const *variables);

#endif
