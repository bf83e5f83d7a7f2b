#include "data/pipeline.h"

#include "data/stream.h"
#include "data/tune.h"
#include "plan/chunks.h"
#include "support/integers.h"
#include "support/memory.h"

#include <stdlib.h>

enum {
  TIMED_FRACTION = 64, /* of a share, for each of the two chunks that time the kernel */
  MOST_REPEATS = 2,    /* if the ranks want the cargo more often than this, a tree serves better */
};

struct pipeline {
  struct runtime *runtime;
  const struct run_order *order;
  const struct plan *plan;
  struct outcome *outcome;
  int rank_count;
  int64_t done;          /* iterations of each share that is so long */
  struct demand present; /* its reads are what each rank has been fed, or has written */
  struct demand ready;   /* its writes are final, and still to be drained */
};

static struct block *block_in(const struct run_order *order, int slot) {
  return order->bound->slots[slot].block;
}

bool pipeline_has_cargo(const struct bound_arrays *bound) {
  for (int slot = 0; slot < bound->slot_count; slot++)
    if (bound->slots[slot].block->cargo.host)
      return true;
  return false;
}

/* What the shares move in all, and in how many transfers. */
struct volume {
  struct traffic up, down;
};

static void count(struct traffic *traffic, bool travels, const struct ranges *set) {
  traffic->bytes += travels ? ranges_bytes(set) : 0;
  traffic->transfers += travels && set->count;
}

static struct volume volume_of(const struct run_order *order, const struct plan *plan,
                               int rank_count) {
  struct demand demand = demand_of(order->launch, plan->loop, plan->shares, rank_count);
  struct volume volume = {0};
  for (int slot = 0; slot < demand.slot_count; slot++)
    for (int rank = 0; rank < rank_count; rank++) {
      const struct cargo *cargo = &block_in(order, slot)->cargo;
      count(&volume.up, cargo->uploads, &demand_use(&demand, slot, rank)->reads);
      count(&volume.down, cargo->downloads, &demand_use(&demand, slot, rank)->writes);
    }
  demand_free(&demand);
  return volume;
}

bool pipeline_suits(const struct runtime *runtime, const struct launch *launch,
                    const struct bound_arrays *bound, const struct plan *plan) {
  const struct acc_kernel *kernel = launch->kernel;
  if (plan->ordering.ordered || plan->ordering.stepped || plan->merges.count ||
      kernel->message_count || (kernel->loops[0].flags & ACC_SERIAL))
    return false;
  for (int64_t i = 0; i < kernel->array_count; i++)
    if (kernel->arrays[i].flags & REPLIED_FLAGS)
      return false;
  int64_t bytes = 0;
  for (const struct slot *slot = bound->slots; slot < bound->slots + bound->slot_count; slot++) {
    if (slot->block->cargo.is_spent)
      return false;
    bytes += slot->block->cargo.uploads ? slot->block->layout->size : 0;
  }
  return volume_of(&(struct run_order){.launch = launch, .bound = bound}, plan,
                   runtime->planner.rank_count)
             .up.bytes <= MOST_REPEATS * bytes;
}

/* Of each share, at most `length` iterations from number `start`. The caller frees them. */
static struct share *parts_of_shares(const struct pipeline *pipeline, int64_t start,
                                     int64_t length) {
  struct share *parts = allocate(pipeline->rank_count, sizeof *parts);
  for (int rank = 0; rank < pipeline->rank_count; rank++) {
    struct share share = pipeline->plan->shares[rank];
    if (start < share.count)
      parts[rank] = (struct share){share.first + start, smaller(length, share.count - start)};
  }
  return parts;
}

static struct demand demand_of_part(const struct pipeline *pipeline, int64_t start,
                                    int64_t length) {
  struct share *parts = parts_of_shares(pipeline, start, length);
  struct demand demand =
      demand_of(pipeline->order->launch, pipeline->plan->loop, parts, pipeline->rank_count);
  free(parts);
  return demand;
}

/* Frees the sets. */
static void move(const struct pipeline *pipeline, int slot, enum command_kind kind,
                 struct ranges *sets) {
  const struct block *block = block_in(pipeline->order, slot);
  struct segment whole = {{0, block->layout->size}, block->cargo.host};
  stream_all(pipeline->runtime, kind, block->number, &(struct segments){&whole, 1, 0}, sets);
  free(sets);
}

static void feed(struct pipeline *pipeline, const struct demand *chunk) {
  for (int slot = 0; slot < chunk->slot_count; slot++) {
    if (!block_in(pipeline->order, slot)->cargo.uploads)
      continue;
    struct ranges *sets = allocate(pipeline->rank_count, sizeof *sets);
    for (int rank = 0; rank < pipeline->rank_count; rank++) {
      const struct use *use = demand_use(chunk, slot, rank);
      struct ranges *present = &demand_use(&pipeline->present, slot, rank)->reads;
      sets[rank] = ranges_difference(&use->reads, present);
      ranges_add(present, &use->reads);
      ranges_add(present, &use->writes);
    }
    move(pipeline, slot, COMMAND_FEED, sets);
  }
}

/* Drains what is ready, but for what `rest` may write again. */
static void drain(struct pipeline *pipeline, enum command_kind kind, const struct demand *rest) {
  for (int slot = 0; slot < rest->slot_count; slot++) {
    if (!block_in(pipeline->order, slot)->cargo.downloads)
      continue;
    struct ranges *sets = allocate(pipeline->rank_count, sizeof *sets);
    for (int rank = 0; rank < pipeline->rank_count; rank++) {
      /* A rank with no chunk in this round is still at work on its last. */
      if (kind == COMMAND_DRAIN && pipeline->done >= pipeline->plan->shares[rank].count)
        continue;
      struct ranges *ready = &demand_use(&pipeline->ready, slot, rank)->writes;
      sets[rank] = ranges_difference(ready, &demand_use(rest, slot, rank)->writes);
      ranges_remove(ready, &sets[rank]);
    }
    move(pipeline, slot, kind, sets);
  }
}

static void send_run(const struct pipeline *pipeline, int rank, struct chunk_order chunk,
                     void *reply, int64_t reply_bytes) {
  encode_run(&pipeline->runtime->command, pipeline->order, chunk, reply ? reply_bytes : 0);
  runtime_send(pipeline->runtime, rank, NULL, reply);
}

/* `times` is null, or has room for each rank's nanoseconds; then this chunk is no rank's last. */
static void compute(const struct pipeline *pipeline, int64_t length, int64_t *times) {
  const struct plan *plan = pipeline->plan;
  struct share *parts = parts_of_shares(pipeline, pipeline->done, length);
  for (int rank = pipeline->rank_count - 1; rank >= 0; rank--) {
    if (!parts[rank].count)
      continue;
    struct acc_bounds bounds[ACC_MAX_LOOPS];
    share_bounds(pipeline->order->launch, plan->loop, parts[rank], bounds);
    struct chunk_order chunk = {PHASE_CHUNK, plan->loop, bounds[plan->loop], !!pipeline->outcome};
    if (pipeline->done + parts[rank].count == plan->shares[rank].count) {
      send_run(pipeline, rank, chunk, results_reply(pipeline->outcome, rank),
               results_bytes(pipeline->outcome));
    } else {
      chunk.phase = times ? PHASE_TIMED_CHUNK : PHASE_CHUNK;
      send_run(pipeline, rank, chunk, times ? &times[rank] : NULL, sizeof *times);
    }
  }
  free(parts);
}

static void advance(struct pipeline *pipeline, int64_t length, int64_t *times) {
  struct demand chunk = demand_of_part(pipeline, pipeline->done, length);
  struct demand rest = demand_of_part(pipeline, pipeline->done, INT64_MAX);
  feed(pipeline, &chunk);
  compute(pipeline, length, times);
  drain(pipeline, COMMAND_DRAIN, &rest);
  for (int i = 0; i < chunk.slot_count * chunk.rank_count; i++)
    ranges_add(&pipeline->ready.uses[i].writes, &chunk.uses[i].writes);
  pipeline->done += length;
  demand_free(&chunk);
  demand_free(&rest);
}

static int64_t longest_share(const struct pipeline *pipeline) {
  int64_t longest = 0;
  for (int rank = 0; rank < pipeline->rank_count; rank++)
    longest = larger(longest, pipeline->plan->shares[rank].count);
  return longest;
}

static int64_t wave_of(const struct pipeline *pipeline) {
  const struct launch *launch = pipeline->order->launch;
  struct acc_tile tile = launch->kernel->specialties.gpu_tile;
  int64_t wave = pipeline->runtime->ranks[0].device.wave * larger(1, tile.x * tile.y);
  for (int loop = 0; loop < launch->kernel->loop_count; loop++)
    wave = loop == pipeline->plan->loop ? wave : divide_up(wave, launch->bounds[loop].count);
  return wave;
}

static double work_an_iteration(const struct pipeline *pipeline) {
  return pipeline->plan->work / (double)pipeline->order->launch->bounds[pipeline->plan->loop].count;
}

/* The first chunk also builds the kernel and warms the device, so the second is timed. */
static void time_kernel(struct pipeline *pipeline, struct kernel_record *record) {
  int64_t length = round_up(larger(1, longest_share(pipeline) / TIMED_FRACTION), wave_of(pipeline));
  if (2 * length >= longest_share(pipeline))
    return;
  int64_t *times = allocate(pipeline->rank_count, sizeof *times), slowest = 1;
  advance(pipeline, length, NULL);
  advance(pipeline, length, times);
  runtime_wait_for(pipeline->runtime, pipeline->runtime->link.then(NULL, NULL));
  for (int rank = 0; rank < pipeline->rank_count; rank++)
    slowest = larger(slowest, times[rank]);
  record->time_for_work = (double)slowest / (double)length / work_an_iteration(pipeline);
  free(times);
}

static int64_t choose_length(struct pipeline *pipeline, struct kernel_record *record,
                             const struct machine_costs *costs, struct volume volume) {
  if (!record->time_for_work)
    time_kernel(pipeline, record);
  double ranks = 0;
  for (int rank = 0; rank < pipeline->rank_count; rank++)
    ranks += pipeline->plan->shares[rank].count > 0;
  double copies = (double)(volume.up.transfers + volume.down.transfers) / ranks;
  double bytes =
      (double)(volume.up.bytes + volume.down.bytes) / ranks / (double)longest_share(pipeline);
  return chunks_choose(&(struct pipeline_model){
      longest_share(pipeline) - pipeline->done,
      wave_of(pipeline),
      {[STAGE_LINK] = {(ranks - 1) * (2 * copies + 1) * costs->link.message,
                       (ranks - 1) * bytes * costs->link.byte},
       [STAGE_COPY] = {copies * costs->device.staged_copy, bytes * costs->device.staged_byte},
       [STAGE_KERNEL] = {costs->device.launch,
                         record->time_for_work * work_an_iteration(pipeline)}}});
}

static void add_traffic(struct traffic *total, struct traffic more) {
  total->bytes += more.bytes;
  total->transfers += more.transfers;
}

void pipeline_run(struct runtime *runtime, struct kernel_record *record,
                  const struct run_order *order, const struct plan *plan, struct outcome *outcome) {
  struct pipeline pipeline = {runtime, order, plan, outcome,
                              .rank_count = runtime->planner.rank_count};
  pipeline.present = demand_of_part(&pipeline, 0, 0);
  pipeline.ready = demand_of_part(&pipeline, 0, 0);
  struct volume volume = volume_of(order, plan, pipeline.rank_count);
  for (int rank = pipeline.rank_count - 1; rank >= 0; rank--)
    if (plan->involved[rank])
      send_run(&pipeline, rank, (struct chunk_order){.phase = PHASE_PREPARE}, NULL, 0);
  int64_t length = runtime->settings.pipeline == PIPELINE_AUTO
                       ? choose_length(&pipeline, record, tune_costs(runtime), volume)
                       : smaller(runtime->settings.pipeline, longest_share(&pipeline));
  while (pipeline.done < longest_share(&pipeline))
    advance(&pipeline, length, NULL);
  struct demand nothing = demand_of_part(&pipeline, 0, 0);
  drain(&pipeline, COMMAND_READ, &nothing);
  for (int slot = 0; slot < order->bound->slot_count; slot++) {
    struct block *block = block_in(order, slot);
    runtime_borrow(runtime,
                   bytes_at(block->cargo.host, block->cargo.downloads ? block->layout->size : 0));
    block->cargo.is_spent = block->cargo.host;
  }
  add_traffic(&runtime->to_device, volume.up);
  add_traffic(&runtime->from_device, volume.down);
  record->chunk = length;
  demand_free(&nothing);
  demand_free(&pipeline.present);
  demand_free(&pipeline.ready);
}
