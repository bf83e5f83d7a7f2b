/* One rank's copies of the arrays that a launch merges. */
#ifndef ACCCLUSTER_DEVICE_COPIES_H
#define ACCCLUSTER_DEVICE_COPIES_H

#include "device/executor.h"
#include "device/store.h"

struct copies {
  struct copy *items;
  int64_t count;
};

/* Reads a plan's merges, and readies the copies for the kernel. `stores` has one a slot. */
struct copies copies_prepare(struct device *device, struct reader *plan,
                             struct store *const *stores);

/* After the kernel: merges them with the other ranks', and ends them. Blocks if there are any. */
void copies_merge(struct device *device, parcel_exchange *carry, struct copies copies);

#endif
