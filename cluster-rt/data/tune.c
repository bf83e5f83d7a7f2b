#include "data/tune.h"

#include "support/memory.h"

#include <math.h>
#include <stdlib.h>
#include <strings.h>

enum {
  /* Work is estimated from memory accesses alone, so a launch with many may also compute for long,
   * whatever the measurements say of them. */
  LEAST_SPLIT_WORK = 1 << 15,
  MOST_SPLIT_WORK = 1 << 22,
  OVERLAP_WORK = 1 << 16,
  /* With fewer, a GPU has lanes to spare, and an edge takes as long as the whole. */
  GPU_OVERLAP_ITERATIONS = 1 << 20,
  FASTEST_WEIGHT = 10000,
};

static bool measures_weights(const struct runtime *runtime) {
  return runtime->settings.weights && strcasecmp(runtime->settings.weights, "auto") == 0;
}

void tune_from_settings(struct runtime *runtime) {
  int rank_count = runtime->link.rank_count;
  runtime->planner.tuning.network = TYPICAL_NETWORK;
  runtime->planner.tuning.exchange = runtime->settings.exchange;
  runtime->weighs_ranks = measures_weights(runtime);
  if (!runtime->settings.weights || runtime->weighs_ranks)
    return;
  int64_t *sums = allocate(rank_count + 1, sizeof *sums);
  int count = settings_weights(runtime->settings.weights, sums, rank_count);
  runtime->planner.tuning.weight_sums = sums;
  if (count == rank_count)
    return;
  report_error(
      &(struct acc_site){"acccluster", 0},
      "ACCCLUSTER_WEIGHTS is '%s', but the job has %d rank%s; give one weight for each, or auto",
      runtime->settings.weights, rank_count, rank_count == 1 ? "" : "s");
  runtime_abort(runtime);
}

/* Null for rates so close that the difference may be noise. */
static int64_t *weight_sums_of(const double *rates, int rank_count) {
  double slowest = INFINITY, fastest = 0;
  for (int rank = 0; rank < rank_count; rank++) {
    slowest = fmin(slowest, rates[rank]);
    fastest = fmax(fastest, rates[rank]);
  }
  if (fastest <= 1.15 * slowest)
    return NULL;
  int64_t *sums = allocate(rank_count + 1, sizeof *sums);
  for (int rank = 0; rank < rank_count; rank++)
    sums[rank + 1] = sums[rank] + 1 + (int64_t)(rates[rank] / fastest * FASTEST_WEIGHT);
  return sums;
}

static void measure_weights(struct runtime *runtime) {
  int rank_count = runtime->planner.rank_count;
  double *rates = allocate(rank_count, sizeof *rates);
  command_begin(&runtime->command, COMMAND_TIME_KERNEL, 0, sizeof *rates);
  for (int rank = rank_count - 1; rank >= 0; rank--)
    runtime_send(runtime, rank, NULL, &rates[rank]);
  runtime_settle(runtime);
  runtime->planner.tuning.weight_sums = weight_sums_of(rates, rank_count);
  free(rates);
}

static void send_link_probe(struct runtime *runtime, int rank, int peer, struct link_costs *costs) {
  command_begin(&runtime->command, COMMAND_TIME_LINK, 0, sizeof *costs);
  command_put(&runtime->command, peer);
  command_put(&runtime->command, rank == 0);
  runtime_send(runtime, rank, NULL, costs);
}

/* The last rank is the likeliest to be on another machine. */
const struct machine_costs *tune_costs(struct runtime *runtime) {
  struct machine_costs *costs = &runtime->costs;
  if (costs->is_measured)
    return costs;
  int last = runtime->planner.rank_count - 1;
  struct link_costs echo = {0};
  if (last) {
    send_link_probe(runtime, last, 0, &echo);
    send_link_probe(runtime, 0, last, &costs->link);
  }
  command_begin(&runtime->command, COMMAND_TIME_DEVICE, 0, sizeof costs->device);
  runtime_send(runtime, 0, NULL, &costs->device);
  runtime_wait_for(runtime, runtime->link.then(NULL, NULL));
  costs->is_measured = true;
  return costs;
}

static void find_what_pays(struct runtime *runtime) {
  int rank_count = runtime->planner.rank_count;
  struct link_costs link = tune_costs(runtime)->link;
  struct device_costs device = tune_costs(runtime)->device;
  /* A split launch adds a halo's two copies, and messages: the command, the halo and a result. */
  double work = (2 * device.launch + 3 * link.message) / device.access / (1 - 1.0 / rank_count);
  /* A power of two, so that noise seldom changes a decision from one run to the next. */
  runtime->planner.tuning.split_work =
      fmin(MOST_SPLIT_WORK, fmax(LEAST_SPLIT_WORK, exp2(floor(log2(work)))));
  runtime->planner.tuning.work_per_byte = (link.byte + 2 * device.byte) / device.access;
  /* A round trip cannot tell overhead from latency, and counting none favours posting at once. */
  runtime->planner.tuning.network = (struct network){link.message, 0, link.byte};
}

void tune_from_devices(struct runtime *runtime) {
  struct tuning *tuning = &runtime->planner.tuning;
  runtime->costs.is_measured = false;
  tuning->overlap_work = OVERLAP_WORK;
  tuning->overlap_iterations = runtime->ranks[0].device.runs_as_gpu ? GPU_OVERLAP_ITERATIONS : 0;
  if (runtime->planner.rank_count == 1)
    return;
  if (runtime->weighs_ranks)
    measure_weights(runtime);
  if (runtime->planner.mode == SPLIT_AUTO)
    find_what_pays(runtime);
}

/* Rank 0 is where launches run if they are not split. */
void tune_for_memory(struct runtime *runtime, const struct bound_arrays *bound) {
  const struct device_report *device = &runtime->ranks[0].device;
  const struct blocks *blocks = &runtime->blocks;
  bool is_crowded = blocks->bytes + blocks->count * WINDOW_ALIGNMENT > device->memory_bytes;
  for (int slot = 0; slot < bound->slot_count; slot++)
    is_crowded |= bound->slots[slot].block->layout->size + WINDOW_ALIGNMENT > device->buffer_bytes;
  runtime->planner.tuning.is_crowded = is_crowded;
}
