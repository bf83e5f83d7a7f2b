/* Pinned host memory, which a device copies to and from at full speed and without its driver's
 * help. Halos pass through it, so the MPI library need not know of devices. */
#ifndef ACCCLUSTER_DEVICE_STAGING_H
#define ACCCLUSTER_DEVICE_STAGING_H

#include "device/copier.h"

/* {0} is empty. */
struct staging {
  char *bytes;
  int64_t capacity;
  cl_mem pinned;       /* null if the memory is ordinary */
  struct chain copies; /* that use it */
};

/* Waits for its copies, and makes room. The room is there even if the device has failed. */
void staging_reserve(struct device *device, struct staging *staging, int64_t bytes);

/* Blocks until its copies are done, but not for what was enqueued after them. */
void staging_wait(struct device *device, struct staging *staging);

/* Gives back the memory if it is too much to keep, which blocks. */
void staging_trim(struct device *device, struct staging *staging);

#endif
