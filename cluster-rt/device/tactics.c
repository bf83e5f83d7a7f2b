#include "device/tactics.h"

#include "support/integers.h"

enum {
  FEWEST_TILES_PER_GPU_UNIT = 384,
  MOST_CELLS = 128,
  FEWEST_LANES = 4,
  WIDEST_2D_GROUP = 128, /* 128x2 reuses a stencil's rows and still reads whole lines */
  /* In memory accesses an iteration. Shorter rows leave most of a team idle. */
  SHORTEST_TEAM_ROW = 40,
  ACCESSES_PER_TEAM_ITEM = 16,
};

static wide iterations_of(const struct workload *workload) {
  return (wide)shared_count(workload, 0) * shared_count(workload, 1) * shared_count(workload, 2);
}

/* Shrinks it until there are enough to keep the processor busy. */
static struct acc_tile fit_tile(struct acc_tile tile, const struct workload *workload,
                                const struct processor *processor) {
  while (tile.x > 1 && tile.x * (processor->is_gpu ? WARP : 1) > shared_count(workload, 0))
    tile.x /= 2;
  while (tile.y > shared_count(workload, 1))
    tile.y /= 2;
  wide fewest =
      (wide)processor->compute_units * (processor->is_gpu ? FEWEST_TILES_PER_GPU_UNIT : 1);
  while (tile.x * tile.y > 1 && iterations_of(workload) < fewest * tile.x * tile.y)
    *(tile.x > tile.y ? &tile.x : &tile.y) /= 2;
  return tile;
}

/* 0 if work-items do better with an iteration each. */
static int64_t team_size(const struct acc_specialties *specialties, const struct workload *workload,
                         const struct processor *processor) {
  if (!processor->is_gpu || specialties->teams == ACC_NO_TEAMS)
    return 0;
  bool is_better = specialties->teams == ACC_TEAMS_BETTER;
  bool are_few = iterations_of(workload) * WARP <= 2 * (wide)geometry_wave(processor);
  bool pays = processor->keeps_tactics
                  ? is_better || !specialties->tile_axes
                  : (is_better || are_few) && workload->depth >= SHORTEST_TEAM_ROW;
  int64_t size = WARP;
  while (size < GPU_GROUP_SIZE && 2 * size * ACCESSES_PER_TEAM_ITEM <= workload->depth)
    size *= 2;
  return pays ? size : 0;
}

static int64_t strip_words(int64_t side) { return ACC_STRIP * (ACC_STRIP * larger(2, side) + 2); }

int64_t tactic_shared_words(const struct tactic *tactic,
                            const struct acc_specialties *specialties) {
  if (!tactic->is_staged)
    return tactic->team;
  return specialties->strips.x * strip_words(tactic->tile.x) +
         specialties->strips.y * strip_words(tactic->tile.y);
}

static bool can_stage(struct tactic tactic, const struct acc_specialties *specialties,
                      const struct processor *processor) {
  tactic.is_staged = true;
  return processor->is_gpu && specialties->strips.x && tactic.tile.x > 1 &&
         tactic_shared_words(&tactic, specialties) * (int64_t)sizeof(uint64_t) <=
             processor->local_bytes;
}

/* The compiler's advice is for 32 vectors of 64 bytes. Processors with shorter ones have 16. */
static struct acc_tile cpu_tile(struct acc_tile tile, const struct processor *processor) {
  if (processor->vector_bytes >= 64 || tile.y == 1)
    return tile;
  return (struct acc_tile){larger(2, tile.x / 2), tile.y / 2};
}

struct tactic tactic_choose(const struct acc_specialties *specialties,
                            const struct workload *workload, const struct processor *processor) {
  int64_t team = team_size(specialties, workload, processor);
  if (team)
    return (struct tactic){{1, 1}, .team = team};
  struct acc_tile tile =
      processor->is_gpu ? specialties->gpu_tile : cpu_tile(specialties->cpu_tile, processor);
  struct tactic tactic = {processor->keeps_tactics ? tile : fit_tile(tile, workload, processor), 0,
                          0, 0};
  tactic.is_staged = can_stage(tactic, specialties, processor);
  tactic.width = tactic.tile.x > 1 ? WARP : WIDEST_2D_GROUP;
  return tactic;
}

struct tactic tactic_adapt(struct tactic tactic, const struct workload *workload,
                           const struct processor *processor) {
  if (workload->ordered[0])
    tactic.tile.x = 1;
  if (workload->ordered[1])
    tactic.tile.y = 1;
  bool has_order = workload->ordered[0] || workload->ordered[1] || workload->ordered[2];
  while (tactic.team > processor->max_group_size)
    tactic.team /= 2;
  tactic.team = has_order ? 0 : tactic.team;
  tactic.is_staged &= !has_order && geometry_fits_grid(workload) &&
                      processor->max_group_size >= ACC_STRIP * ACC_STRIP;
  return tactic;
}

static bool scale(int64_t *side, bool grows, bool is_free) {
  if (!is_free || (!grows && *side == 1))
    return false;
  *side = grows ? *side * 2 : *side / 2;
  return true;
}

/* The step below the fewest lanes that are worth having is the plain loop. */
static bool change_lanes(struct acc_tile *tile, bool is_x, bool grows,
                         const struct acc_specialties *specialties) {
  if (!is_x)
    return scale(&tile->y, grows, tile->x > 1 && specialties->lane_axes & ACC_TILE_ALONG_Y) &&
           tile->x * tile->y <= MOST_CELLS;
  if (!scale(&tile->x, grows, specialties->lane_axes))
    return false;
  if (tile->x < FEWEST_LANES)
    *tile = (struct acc_tile){grows ? 2 * FEWEST_LANES : 1, 1};
  return tile->x <= ACC_MAX_LANES;
}

bool tactic_change(struct tactic *tactic, int change, const struct acc_specialties *specialties,
                   const struct processor *processor) {
  if (change < TACTIC_FIRST_BUILT) {
    int64_t old = tactic->width;
    tactic->width = (int64_t)WARP << change;
    return processor->is_gpu && !tactic->is_staged && tactic->width != old;
  }
  if (change == TACTIC_CHANGES - 1) {
    tactic->is_staged = !tactic->is_staged;
    return can_stage(*tactic, specialties, processor);
  }
  bool is_x = change >= TACTIC_FIRST_BUILT + 2;
  if (!processor->is_gpu)
    return change_lanes(&tactic->tile, is_x, change % 2 == 0, specialties);
  return scale(is_x ? &tactic->tile.x : &tactic->tile.y, change % 2 == 0,
               specialties->tile_axes & (is_x ? ACC_TILE_ALONG_X : ACC_TILE_ALONG_Y)) &&
         tactic->tile.x * tactic->tile.y <= MOST_CELLS &&
         (!tactic->is_staged || can_stage(*tactic, specialties, processor));
}
