/* Chooses the ND-range for a share of iterations. */
#ifndef ACCCLUSTER_DEVICE_GEOMETRY_H
#define ACCCLUSTER_DEVICE_GEOMETRY_H

#include "acccluster/abi.h"

#include <stdbool.h>
#include <stddef.h>

enum {
  AXES = 3,
  GPU_GROUP_SIZE = 256,
  WARP = 32 /* the smallest group that keeps a GPU's lanes busy */
};

struct workload {
  int64_t counts[AXES]; /* iterations along each axis; all positive */
  bool reduces;
  int64_t private_bytes;
  bool ordered[AXES]; /* one work-item must span the axis */
  int64_t most_items; /* 0 unless each work-item has memory of its own */
  int64_t depth;      /* about how many memory accesses an iteration makes; 0 if unknown */
  int64_t cost;       /* and simple operations */
};

/* The iterations that work-items may share along an axis. */
static inline int64_t shared_count(const struct workload *workload, int axis) {
  return workload->ordered[axis] ? 1 : workload->counts[axis];
}

/* How work-items take their iterations. It has no padding. */
struct tactic {
  struct acc_tile tile;
  int64_t team; /* the work-items that share an iteration, or 0 */
  int64_t is_staged;
  int64_t width; /* the most along axis 0 for a GPU's group that has other axes to fill */
};

struct processor {
  bool is_gpu;
  int64_t compute_units;
  int64_t max_group_size, local_bytes;
  bool keeps_tactics; /* even if they leave it idle */
  int64_t vector_bytes;
};

struct geometry {
  enum acc_schedule schedule;
  size_t global[AXES], local[AXES];
  int64_t group_size, group_count;
  int64_t tile_spacing; /* as ACC_TILE_SPACING */
  bool is_narrow;       /* as ACC_NARROW */
};

/* Whether staged groups that cover it are within a GPU's limits. */
bool geometry_fits_grid(const struct workload *workload);

/* The work-items that keep the processor full. */
int64_t geometry_wave(const struct processor *processor);

/* The tactic has been adapted to the workload. */
struct geometry geometry_choose(const struct workload *workload, const struct tactic *tactic,
                                const struct processor *processor);

#endif
