/* Finds the iterations of a share that need nothing from other ranks, so that they can run while
 * the halo travels. */
#ifndef ACCCLUSTER_PLAN_INTERIOR_H
#define ACCCLUSTER_PLAN_INTERIOR_H

#include "plan/demand.h"

/* How many iterations at each end of a share are not in its interior. */
struct edges {
  int64_t leading, trailing;
};

static inline struct share share_within(struct share share, struct edges edges) {
  return (struct share){share.first + edges.leading, share.count - edges.leading - edges.trailing};
}

/* `incoming` has a set for each slot. */
struct interior_query {
  const struct launch *launch;
  const struct form *forms; /* of the whole launch */
  int loop;
  struct share share;
  const struct ranges *incoming;
};

/* Whether the iterations within the edges are most of the share, and touch nothing incoming. */
bool interior_is_clear(const struct interior_query *query, struct edges edges);

/* Returns whether there are such edges. They are at most twice as thick as they need be. */
bool interior_find(const struct interior_query *query, struct edges *edges);

#endif
