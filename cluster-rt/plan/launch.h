/* A launch, as the planner sees it. */
#ifndef ACCCLUSTER_PLAN_LAUNCH_H
#define ACCCLUSTER_PLAN_LAUNCH_H

#include "plan/layout.h"

/* An array argument points `offset` bytes into the block in `slot`. Several may share a slot. */
struct binding {
  int64_t slot; /* -1 for an argument that the launch cannot touch */
  int64_t offset;
  struct range extent;           /* the part of the block that it stays in; empty for all of it */
  bool blind;                    /* its footprints do not hold, so it may touch any of that */
  const struct summary *summary; /* of an index array's present values, or null */
};

/* The memory accesses that pay for a launch of their own. One work-item of a GPU is slow, so few
 * do there. */
enum { GPU_STEP_WORK = 1 << 9, CPU_STEP_WORK = 1 << 16 };

struct launch {
  const struct acc_kernel *kernel;
  const struct acc_bounds *bounds; /* no count is 0 */
  const uint64_t *scalars;
  const struct binding *bindings; /* one for each of the kernel's arrays */
  int slot_count;
  struct layout *const *layouts; /* one a slot */
  /* The fewest memory accesses that pay for launching one iteration alone; 0 for never. */
  int64_t step_work;
};

static inline struct range binding_extent(const struct launch *launch,
                                          const struct binding *binding) {
  return range_is_empty(binding->extent) ? (struct range){0, launch->layouts[binding->slot]->size}
                                         : binding->extent;
}

/* The flags of all accesses to the slot, together. */
static inline int64_t slot_flags(const struct launch *launch, int slot) {
  int64_t flags = 0;
  for (int64_t i = 0; i < launch->kernel->access_count; i++)
    if (launch->bindings[launch->kernel->accesses[i].array].slot == slot)
      flags |= launch->kernel->accesses[i].flags;
  return flags;
}

/* One rank's iterations of the split loop, numbered from 0. */
struct share {
  int64_t first, count;
};

/* Writes the launch's bounds with one loop narrowed to a share. */
void share_bounds(const struct launch *launch, int loop, struct share share,
                  struct acc_bounds bounds[ACC_MAX_LOOPS]);

#endif
