/* Chooses the ND-range for a share of iterations. */
#ifndef ACCCLUSTER_DEVICE_GEOMETRY_H
#define ACCCLUSTER_DEVICE_GEOMETRY_H

#include "acccluster/abi.h"

#include <stdbool.h>
#include <stddef.h>

enum { AXES = 3, GPU_GROUP_SIZE = 256 };

struct workload {
  int64_t counts[AXES]; /* iterations along each axis; all positive */
  bool reduces;
  int64_t private_bytes;
  bool ordered[AXES]; /* one work-item must span the axis */
  int64_t most_items; /* 0 unless each work-item has memory of its own */
};

struct processor {
  bool is_gpu;
  int64_t compute_units;
  int64_t max_group_size;
};

struct geometry {
  enum acc_schedule schedule;
  size_t global[AXES], local[AXES];
  int64_t group_size, group_count;
};

struct geometry geometry_choose(const struct workload *workload, const struct processor *processor);

#endif
