#include "hints/replay.h"

#include "data/itinerary.h"
#include "data/subarray.h"
#include "support/integers.h"

#include <stdlib.h>

enum { MOST_BLOCKS = 1 << 26, MOST_ARRAYS = ACC_MAX_WORDS / ACC_WORDS_PER_ARRAY };
#define MOST_BYTES (INT64_C(1) << 48)

struct replayer {
  const struct survey *survey;
  struct planner planner;
  struct acc_kernel *kernels;
  struct kernel_memo *memos;
  struct layout **blocks;
  size_t block_capacity;
  struct prediction prediction;
};

/* One launch, with the block in each slot. */
struct call {
  struct launch launch;
  int64_t kernel, blocks[MOST_ARRAYS];
  struct layout *layouts[MOST_ARRAYS];
  struct binding bindings[MOST_ARRAYS];
};

/* A hint is about an array's reads, or about its writes. */
static size_t class_of(const struct acc_access *access) {
  return (size_t)access->array * 2 + !!(access->flags & ACC_WRITES);
}

static struct acc_kernel with_assumed_hints(const struct surveyed *surveyed) {
  struct acc_kernel kernel = surveyed->kernel;
  struct acc_node *nodes = duplicate(kernel.nodes, kernel.node_count * sizeof *nodes);
  bool is_hinted[2 * MOST_ARRAYS] = {false};
  EACH (halo, surveyed->halos) {
    nodes[halo->ends[0]] = (struct acc_node){ACC_OP_CONSTANT, halo->assumed.low, 0};
    nodes[halo->ends[1]] = (struct acc_node){ACC_OP_CONSTANT, halo->assumed.high, 0};
    if (halo->is_dropped)
      nodes[halo->ends[0]] = (struct acc_node){.operation = ACC_OP_UNKNOWN};
    bool *decided = halo_nodes(halo);
    EACH (access, surveyed->hinted)
      is_hinted[class_of(access)] |= halo->is_assumed && decided[access->offset];
    free(decided);
  }
  LIST(struct acc_access) accesses = {0};
  for (int64_t i = 0; i < kernel.access_count; i++)
    if (!is_hinted[class_of(&kernel.accesses[i])])
      PUSH(accesses, kernel.accesses[i]);
  EACH (access, surveyed->hinted)
    if (is_hinted[class_of(access)])
      PUSH(accesses, *access);
  kernel.nodes = nodes;
  kernel.accesses = accesses.items;
  kernel.access_count = (int64_t)accesses.count;
  return kernel;
}

static struct layout *layout_of(const struct replayer *replayer, int64_t block) {
  return (uint64_t)block < replayer->block_capacity ? replayer->blocks[block] : NULL;
}

static void adopt(struct replayer *replayer, int64_t block, struct layout *layout) {
  replayer->blocks =
      reserve(replayer->blocks, &replayer->block_capacity, block + 1, sizeof(struct layout *));
  if (replayer->blocks[block])
    layout_release(&replayer->planner.layouts, replayer->blocks[block]);
  replayer->blocks[block] = layout;
}

static bool is_size(int64_t bytes) { return 0 < bytes && bytes < MOST_BYTES; }

static bool deal_out(struct replayer *replayer, int64_t block, struct deal deal) {
  if ((uint64_t)block >= MOST_BLOCKS || !is_size(deal.size) || !is_size(deal.unit) ||
      !is_size(deal.period))
    return false;
  struct planner *planner = &replayer->planner;
  adopt(replayer, block,
        layout_intern(&planner->layouts, layout_draft_new(deal, planner->rank_count)));
  return true;
}

static bool deal_by_shape(struct replayer *replayer, const int64_t *words, size_t count) {
  struct acc_dimension dimensions[ACC_MAX_DIMENSIONS];
  struct acc_clause clause = {.base = dimensions, /* any address will do */
                              .element_bytes = words[1],
                              .dimensions = dimensions};
  for (size_t at = SHAPE_WORDS;
       at + DIMENSION_WORDS <= count && clause.dimension_count < ACC_MAX_DIMENSIONS;
       at += DIMENSION_WORDS)
    dimensions[clause.dimension_count++] =
        (struct acc_dimension){.length = words[at], .stride = words[at + 1], .hint = words[at + 2]};
  const struct layout *layout = layout_of(replayer, words[0]);
  if (!layout)
    return false;
  struct range host = {layout->misalignment, layout->misalignment + layout->size};
  return deal_out(replayer, words[0], subarray_deal(&clause, host, replayer->planner.rank_count));
}

static bool upload(struct replayer *replayer, int64_t block, struct range range) {
  struct layout *layout = layout_of(replayer, block);
  if (!layout || range_is_empty(range) || !range_covers((struct range){0, layout->size}, range))
    return false;
  struct ranges written = ranges_of(range);
  struct ranges *targets = allocate(layout->rank_count, sizeof *targets);
  replayer->blocks[block] = layout_scatter(&replayer->planner.layouts, layout, &written, targets);
  for (int rank = 0; rank < replayer->planner.rank_count; rank++)
    ranges_free(&targets[rank]);
  free(targets);
  ranges_free(&written);
  return true;
}

static void count_plan(struct replayer *replayer, const struct call *call,
                       const struct plan *plan) {
  int64_t by_slot[MOST_ARRAYS] = {0};
  for (size_t i = 0; i < plan->transfer_count; i++)
    by_slot[plan->transfers[i].slot] += ranges_bytes(&plan->transfers[i].bytes);
  EACH (merge, plan->merges)
    by_slot[merge->slot] += merge->blend.kind == BLEND_CHANGES ? merge_traffic(merge) : 0;
  struct kernel_traffic *traffic = &replayer->prediction.kernels[call->kernel];
  for (int64_t i = 0; i < call->launch.kernel->array_count; i++)
    if (call->bindings[i].slot >= 0) {
      traffic->bytes[i] += by_slot[call->bindings[i].slot];
      by_slot[call->bindings[i].slot] = 0;
    }
  traffic->launches++;
  traffic->split_launches += !plan->verdict.obstacle;
  replayer->prediction.bytes += plan->transferred_bytes;
  replayer->prediction.split_launches += !plan->verdict.obstacle;
}

static void run(struct replayer *replayer, struct call *call, const struct acc_bounds *bounds) {
  struct launch launch = call->launch;
  launch.bounds = bounds;
  for (int slot = 0; slot < launch.slot_count; slot++)
    call->layouts[slot] = replayer->blocks[call->blocks[slot]];
  const struct plan *plan =
      planner_plan(&replayer->planner, &replayer->memos[call->kernel], &launch).plan;
  if (!plan->ordering.stepped) {
    count_plan(replayer, call, plan);
    for (int slot = 0; slot < launch.slot_count; slot++)
      adopt(replayer, call->blocks[slot], layout_retain(plan->after[slot]));
    return;
  }
  for (int64_t loop = plan->ordering.loop, step = 0; step < bounds[loop].count; step++) {
    struct acc_bounds one[ACC_MAX_LOOPS];
    share_bounds(&launch, (int)loop, (struct share){step, 1}, one);
    run(replayer, call, one);
  }
}

static bool bind(struct replayer *replayer, struct call *call, struct binding *binding,
                 const int64_t *words) {
  *binding = (struct binding){.slot = -1};
  if (words[0] < 0)
    return true;
  int slot = 0;
  while (slot < call->launch.slot_count && call->blocks[slot] != words[0])
    slot++;
  call->launch.slot_count += slot == call->launch.slot_count;
  call->blocks[slot] = words[0];
  *binding = (struct binding){
      .slot = slot, .offset = words[1], .extent = {words[2], words[3]}, .blind = words[4]};
  int64_t indices = words[5];
  if (0 < indices && indices <= (int64_t)replayer->survey->indices.count)
    binding->summary = replayer->survey->indices.items[indices - 1];
  replayer->prediction.kernels[call->kernel].lacks_indices |= indices == INDICES_NOT_KEPT;
  const struct layout *layout = layout_of(replayer, words[0]);
  return layout && binding->extent.start >= 0 && binding->extent.end <= layout->size;
}

static bool launch(struct replayer *replayer, const int64_t *words, size_t count) {
  if ((uint64_t)words[0] >= replayer->survey->kernels.count)
    return false;
  struct call call;
  call.kernel = *words++;
  const struct acc_kernel *kernel = &replayer->kernels[call.kernel];
  if ((int64_t)count != 1 + kernel->loop_count * ACC_WORDS_PER_LOOP + kernel->scalar_count +
                            kernel->array_count * BINDING_WORDS)
    return false;
  struct acc_bounds bounds[ACC_MAX_LOOPS];
  for (int64_t i = 0; i < kernel->loop_count; i++, words += ACC_WORDS_PER_LOOP) {
    bounds[i] = (struct acc_bounds){words[0], words[1], words[2]};
    if (bounds[i].count <= 0)
      return false;
  }
  call.launch = (struct launch){.kernel = kernel,
                                .scalars = (const uint64_t *)words,
                                .bindings = call.bindings,
                                .layouts = call.layouts,
                                .step_work = CPU_STEP_WORK};
  words += kernel->scalar_count;
  for (int64_t i = 0; i < kernel->array_count; i++, words += BINDING_WORDS)
    if (!bind(replayer, &call, &call.bindings[i], words))
      return false;
  run(replayer, &call, bounds);
  return true;
}

static bool follow(void *replayer, int64_t event, const int64_t *words, size_t count) {
  switch (event) {
  case EVENT_CREATE:
    return count == CREATE_WORDS &&
           deal_out(replayer, words[0],
                    (struct deal){words[1], words[2], (enum acc_hint)words[3], words[4], words[5]});
  case EVENT_SHAPE:
    return count >= SHAPE_WORDS && deal_by_shape(replayer, words, count);
  case EVENT_UPLOAD:
    return count == UPLOAD_WORDS && upload(replayer, words[0], (struct range){words[1], words[2]});
  default:
    return event == EVENT_LAUNCH && count && launch(replayer, words, count);
  }
}

static void finish(struct replayer *replayer) {
  planner_forget(&replayer->planner);
  for (size_t block = 0; block < replayer->block_capacity; block++)
    adopt(replayer, (int64_t)block, NULL);
  for (size_t i = 0; i < replayer->survey->kernels.count; i++) {
    kernel_memo_free(&replayer->memos[i]);
    free((void *)replayer->kernels[i].nodes);
    pool_free((void *)replayer->kernels[i].accesses);
  }
  free((void *)replayer->blocks);
  free(replayer->memos);
  free(replayer->kernels);
}

struct prediction replay(const struct survey *survey, int ranks) {
  size_t count = survey->kernels.count;
  struct replayer replayer = {.survey = survey,
                              .planner = {.rank_count = ranks, .mode = SPLIT_ALWAYS},
                              .kernels = allocate(count, sizeof(struct acc_kernel)),
                              .memos = allocate(count, sizeof(struct kernel_memo)),
                              .prediction.kernels =
                                  pool_allocate(count, sizeof(struct kernel_traffic))};
  for (size_t i = 0; i < count; i++) {
    replayer.kernels[i] = with_assumed_hints(survey->kernels.items[i]);
    replayer.memos[i] = kernel_memo_new(&replayer.kernels[i]);
    replayer.prediction.kernels[i].bytes =
        pool_allocate(replayer.kernels[i].array_count, sizeof(int64_t));
  }
  if (!fold_visit(survey->events.items, survey->events.count, follow, &replayer))
    survey_fail(survey);
  finish(&replayer);
  return replayer.prediction;
}
