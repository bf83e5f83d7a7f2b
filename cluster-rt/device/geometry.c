#include "device/geometry.h"

#include "support/integers.h"

#include <string.h>

enum {
  ITEMS_PER_CPU_CORE = 4,   /* enough to even out unequal blocks */
  GROUPS_PER_GPU_UNIT = 8,  /* 8 groups of 256 fill a unit */
  DEEPEST_GROUP = 64,       /* CUDA's limit along the third axis */
  MAX_OUTER_GROUPS = 65535, /* CUDA's limit along the second and third axes */
  TEAMS_PER_GPU_UNIT = 256,
  CPU_BLOCK_COLUMNS = 4, /* of tiles */
  CPU_BLOCK_ROWS = 16,
  PRIVATE_BYTES_PER_GROUP = 256 << 10,
  COSTLY_ACCESS = 12,    /* operations for each */
  MOST_NARROW = 1 << 30, /* leaves room for a last group and a last stride */
};

static int64_t item_limit(const struct workload *workload) {
  return workload->most_items ? workload->most_items : INT64_MAX;
}

/* One work-item runs a contiguous block as an ordinary loop, which the CPU's compiler vectorises.
 * The local size never changes, because PoCL compiles again for each new one. */
static struct geometry for_cpu(const struct workload *workload, const struct processor *processor) {
  struct geometry geometry = {ACC_SCHEDULE_BLOCK, {1, 1, 1}, {1, 1, 1}, 1, 1, 1, false};
  int64_t wanted = smaller(processor->compute_units * ITEMS_PER_CPU_CORE, item_limit(workload));
  for (int axis = AXES - 1; axis >= 0; axis--) {
    int64_t items = smaller(shared_count(workload, axis), larger(1, wanted / geometry.group_count));
    geometry.global[axis] = items;
    geometry.group_count *= items;
  }
  return geometry;
}

static bool has_order(const struct workload *workload) {
  return workload->ordered[0] || workload->ordered[1] || workload->ordered[2];
}

static bool must_stride(const struct workload *workload) {
  return has_order(workload) || workload->reduces || workload->most_items;
}

/* The least power of two that reaches `count`, but no more than `limit`, itself a power of two. */
static int64_t covering_power(int64_t count, int64_t limit) {
  int64_t power = 1;
  while (power < count && power < limit)
    power *= 2;
  return power;
}

/* Costly arithmetic takes so many registers that a unit holds few groups, and then idles less
 * between smaller ones. Groups that stride are not replaced. */
static int64_t gpu_group_size(const struct workload *workload, const struct processor *processor) {
  bool is_costly = workload->depth && workload->cost >= COSTLY_ACCESS * workload->depth;
  int64_t size = is_costly && !must_stride(workload) ? GPU_GROUP_SIZE / 2 : GPU_GROUP_SIZE;
  while (size > WARP && workload->private_bytes > PRIVATE_BYTES_PER_GROUP / size)
    size /= 2;
  while (size > smaller(processor->max_group_size, item_limit(workload)) && size > 1)
    size /= 2;
  return size;
}

/* The size is the same for any counts, so a reduction's kernel is built once. */
static void shape_group(size_t local[AXES], const int64_t counts[AXES], int64_t size,
                        int64_t widest) {
  int64_t width = covering_power(counts[0], smaller(size, widest));
  int64_t height = covering_power(counts[1], size / width);
  int64_t depth = covering_power(counts[2], smaller(size / width / height, DEEPEST_GROUP));
  local[0] = size / height / depth;
  local[1] = height;
  local[2] = depth;
}

/* An ordered axis has no room for lanes, so all go along the innermost one that has. */
static void shape_ordered_group(size_t local[AXES], const struct workload *workload, int64_t size) {
  for (int axis = 0; axis < AXES; axis++) {
    bool has_room = shared_count(workload, axis) > 1;
    local[axis] = has_room ? smaller(size, axis == AXES - 1 ? DEEPEST_GROUP : size) : 1;
    size = has_room ? 1 : size;
  }
}

static struct geometry for_gpu(const struct workload *workload, const struct tactic *tactic,
                               const struct processor *processor) {
  struct geometry geometry = {.group_count = 1};
  if (has_order(workload))
    shape_ordered_group(geometry.local, workload, gpu_group_size(workload, processor));
  else if (tactic->is_staged)
    memcpy(geometry.local, (size_t[]){ACC_STRIP, ACC_STRIP, 1}, sizeof geometry.local);
  else
    shape_group(geometry.local, workload->counts, gpu_group_size(workload, processor),
                tactic->width);
  geometry.tile_spacing = tactic->tile.x > 1 ? smaller(WARP, (int64_t)geometry.local[0]) : 1;
  geometry.group_size = (int64_t)(geometry.local[0] * geometry.local[1] * geometry.local[2]);
  int64_t groups[AXES];
  for (int axis = 0; axis < AXES; axis++)
    groups[axis] = divide_up(shared_count(workload, axis), (int64_t)geometry.local[axis]);
  bool fits = workload->counts[0] <= INT32_MAX - GPU_GROUP_SIZE && groups[1] <= MAX_OUTER_GROUPS &&
              groups[2] <= MAX_OUTER_GROUPS;
  geometry.schedule = !fits || must_stride(workload) ? ACC_SCHEDULE_STRIDE : ACC_SCHEDULE_POINT;
  int64_t budget = smaller(processor->compute_units * GROUPS_PER_GPU_UNIT,
                           item_limit(workload) / geometry.group_size);
  for (int axis = 0; axis < AXES; axis++) {
    if (geometry.schedule == ACC_SCHEDULE_STRIDE)
      groups[axis] = smaller(groups[axis], larger(1, budget / geometry.group_count));
    geometry.global[axis] = groups[axis] * geometry.local[axis];
    geometry.group_count *= groups[axis];
  }
  return geometry;
}

/* The same workload with a work-item's tile as its unit. A GPU's warp interleaves its tiles. */
static struct workload in_tiles(struct workload workload, struct acc_tile tile,
                                const struct processor *processor) {
  int64_t lanes = processor->is_gpu && tile.x > 1 ? WARP : 1;
  workload.counts[0] = divide_up(workload.counts[0], tile.x * lanes) * lanes;
  workload.counts[1] = divide_up(workload.counts[1], tile.y);
  return workload;
}

bool geometry_fits_grid(const struct workload *workload) {
  return workload->counts[0] <= INT32_MAX / 2 &&
         workload->counts[1] <= (int64_t)MAX_OUTER_GROUPS * ACC_STRIP;
}

int64_t geometry_wave(const struct processor *processor) {
  return processor->compute_units *
         (processor->is_gpu ? GROUPS_PER_GPU_UNIT * GPU_GROUP_SIZE : ITEMS_PER_CPU_CORE);
}

/* Both sides of a tile reuse what an inner loop loads, and so do both sides of a block of tiles,
 * if it is small enough for its rows and columns to stay in the cache. */
static void block_for_cache(struct geometry *geometry, const struct workload *tiles) {
  geometry->global[0] =
      larger((int64_t)geometry->global[0], divide_up(tiles->counts[0], CPU_BLOCK_COLUMNS));
  geometry->global[1] =
      larger((int64_t)geometry->global[1], divide_up(tiles->counts[1], CPU_BLOCK_ROWS));
  geometry->group_count =
      (int64_t)(geometry->global[0] * geometry->global[1] * geometry->global[2]);
}

static struct geometry for_teams(const struct workload *workload, int64_t size,
                                 const struct processor *processor) {
  struct geometry geometry = {ACC_SCHEDULE_TEAM, {0}, {size, 1, 1}, size, 1, 1, false};
  int64_t budget =
      processor->compute_units *
      (workload->reduces ? GROUPS_PER_GPU_UNIT * GPU_GROUP_SIZE / size : TEAMS_PER_GPU_UNIT);
  for (int axis = 0; axis < AXES; axis++) {
    int64_t groups = smaller(smaller(workload->counts[axis], MAX_OUTER_GROUPS),
                             larger(1, budget / geometry.group_count));
    geometry.global[axis] = groups * geometry.local[axis];
    geometry.group_count *= groups;
  }
  return geometry;
}

struct geometry geometry_choose(const struct workload *workload, const struct tactic *tactic,
                                const struct processor *processor) {
  if (tactic->team)
    return for_teams(workload, tactic->team, processor);
  struct workload tiles = in_tiles(*workload, tactic->tile, processor);
  struct geometry geometry =
      processor->is_gpu ? for_gpu(&tiles, tactic, processor) : for_cpu(&tiles, processor);
  if (processor->is_gpu)
    geometry.is_narrow = larger(workload->counts[0],
                                larger(workload->counts[1], workload->counts[2])) <= MOST_NARROW;
  else if (tactic->tile.x > 1 && tactic->tile.y > 1 && !workload->reduces)
    block_for_cache(&geometry, &tiles);
  return geometry;
}
