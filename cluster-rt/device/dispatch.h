/* Enqueues one share of a kernel, and collects its results. */
#ifndef ACCCLUSTER_DEVICE_DISPATCH_H
#define ACCCLUSTER_DEVICE_DISPATCH_H

#include "device/parts.h"
#include "device/store.h"

/* What outlasts a launch. {0} to begin with. */
struct dispatcher {
  cl_mem results;
  uint64_t *parts; /* the host's copy of `results` */
  size_t result_capacity;
  struct part_buffer part_buffers[MAX_ARRAYS];
  int64_t launches;
  cl_event milestone;
};

struct argument {
  const struct store *store; /* may be null */
  int64_t offset;            /* of the argument's pointer in the store's array */
};

struct call {
  struct program *program;
  bool overlap;
  int64_t ordered; /* a bit for each loop that every work-item runs whole */
  const struct acc_bounds *bounds;
  const struct argument *arguments;
  const uint64_t *scalars;
  const int64_t *sizes; /* as in COMMAND_RUN */
};

/* With null `results`, it returns without waiting for the kernel. Otherwise it blocks, and fills
 * in COMMAND_RUN's reply. */
void dispatch(struct device *device, struct dispatcher *dispatcher, const struct call *call,
              uint64_t *results);

#endif
