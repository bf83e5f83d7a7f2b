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
  bool keeps_tiles; /* even if they leave it idle */
};

struct geometry {
  enum acc_schedule schedule;
  size_t global[AXES], local[AXES];
  int64_t group_size, group_count;
  int64_t tile_spacing; /* as ACC_TILE_SPACING */
};

/* Shrinks a tile until the workload has enough of them to keep the processor busy. */
struct acc_tile geometry_fit_tile(struct acc_tile tile, const struct workload *workload,
                                  const struct processor *processor);

/* The tile is 1 along any ordered axis. */
struct geometry geometry_choose(const struct workload *workload, struct acc_tile tile,
                                const struct processor *processor);

#endif
