/* Ways to deal one loop's iterations out to the ranks. They only propose: whether a way is safe is
 * decided from its demand. Each fills in one share a rank. */
#ifndef ACCCLUSTER_PLAN_SHARES_H
#define ACCCLUSTER_PLAN_SHARES_H

#include "plan/launch.h"

/* Shares that lie in the order of the data, and are as weighted_start deals them. */
void shares_even(const struct launch *launch, int loop, int rank_count, const int64_t *weight_sums,
                 struct share *shares);

/* Each iteration goes to the owner of what it writes or, failing that, reads. Returns the layout
 * that it followed, or null if no array has owners that divide this loop into blocks. */
const struct layout *shares_by_owner(const struct launch *launch, int loop, int rank_count,
                                     struct share *shares);

/* Writes the ranks that have a share, in the order of the loop, and returns how many they are. */
int shares_in_sequence(const struct share *shares, int rank_count, int *sequence);

#endif
