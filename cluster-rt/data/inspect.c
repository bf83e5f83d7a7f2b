#include "data/inspect.h"

#include "data/transfer.h"
#include "support/integers.h"
#include "support/memory.h"

#include <stdlib.h>
#include <string.h>

enum {
  CHUNK_BYTES = 4 << 20,
  EXACT_BYTES = 1 << 20, /* a larger array's elements are kept only if they bound writes */
  /* Indices are not read to bound arrays this many times smaller, such as a histogram's bins. */
  NEGLIGIBLE_TARGETS = 64,
  /* After indices that changed within so many launches, the next must first last that long. */
  LASTING_LAUNCHES = 8,
  MOST_INSPECTIONS = 16, /* of one block */
};

static bool is_worth_reading(const struct index_use *use, const struct acc_kernel *kernel,
                             const struct bound_arrays *bound, struct range bytes) {
  int64_t target_bytes = 0;
  for (int64_t i = 0; i < kernel->array_count; i++) {
    const struct binding *target = &bound->bindings[i];
    if (!use->bounds[i] || target->slot < 0 || target->blind)
      continue;
    const struct slot *slot = &bound->slots[target->slot];
    if (slot->block->layout->hint != ACC_BROADCAST || !range_is_empty(slot->written))
      target_bytes += range_bytes(target->extent);
  }
  return target_bytes > range_bytes(bytes) / NEGLIGIBLE_TARGETS;
}

static struct summary *summarise(struct runtime *runtime, struct block *block,
                                 const struct inspection *wanted) {
  struct range bytes = wanted->bytes;
  struct summary *summary =
      summary_new(++runtime->planner.summary_count, bytes, wanted->element_bytes, wanted->is_exact);
  char *data = allocate_raw(smaller(CHUNK_BYTES, range_bytes(bytes)));
  for (int64_t start = bytes.start; start < bytes.end; start += CHUNK_BYTES) {
    struct range chunk = {start, smaller(start + CHUNK_BYTES, bytes.end)};
    memset(data, 0, range_bytes(chunk)); /* undefined bytes do not come */
    struct shipment shipment = {.way = DOWNLOAD};
    shipment_add(runtime, &shipment, block, chunk, address_of(data));
    shipment_send(runtime, &shipment);
    runtime_settle(runtime);
    summary_add(summary, chunk, data);
  }
  free(data);
  summary_finish(summary);
  return summary;
}

static bool serves(const struct inspection *known, const struct inspection *wanted) {
  return known->bytes.start == wanted->bytes.start && known->bytes.end == wanted->bytes.end &&
         known->element_bytes == wanted->element_bytes && known->is_exact >= wanted->is_exact;
}

/* Null if the block has too many. */
static struct inspection *find_inspection(struct block *block, struct inspection wanted) {
  int count = 0;
  for (struct inspection *known = block->inspections; known; known = known->next, count++)
    if (serves(known, &wanted))
      return known;
  if (count == MOST_INSPECTIONS)
    return NULL;
  wanted.next = block->inspections;
  return block->inspections = duplicate(&wanted, sizeof wanted);
}

/* The whole elements that the binding can reach. */
static struct range elements_of(const struct binding *binding, int64_t size) {
  return (struct range){binding->offset + round_up(binding->extent.start - binding->offset, size),
                        binding->offset +
                            divide_down(binding->extent.end - binding->offset, size) * size};
}

static const struct summary *summary_for(struct runtime *runtime, struct kernel_record *record,
                                         const struct bound_arrays *bound, struct index_use *use) {
  const struct acc_kernel *kernel = record->memo.kernel;
  const struct binding *binding = &bound->bindings[use->array];
  if (binding->slot < 0 || binding->blind)
    return NULL;
  const struct slot *slot = &bound->slots[binding->slot];
  int64_t size = kernel->arrays[use->array].element_bytes;
  struct range bytes = elements_of(binding, size);
  /* The compiler knows only that the kernel does not write them through the same name. */
  if (range_is_empty(bytes) || range_overlaps(slot->written, bytes) ||
      !is_worth_reading(use, kernel, bound, bytes))
    return NULL;
  block_drop_stale_inspections(slot->block);
  struct inspection *inspection = find_inspection(
      slot->block,
      (struct inspection){.bytes = bytes,
                          .element_bytes = size,
                          .is_exact = use->bounds_writes || range_bytes(bytes) <= EXACT_BYTES});
  if (!inspection)
    return NULL;
  if (inspection->launches++ < LASTING_LAUNCHES && !inspection->summary) {
    /* Where memory is short, the launch may not run at all without a summary. */
    if (use->is_restless && !runtime->planner.tuning.is_crowded)
      return NULL;
    inspection->is_restless = &use->is_restless;
  }
  if (inspection->launches > LASTING_LAUNCHES) {
    use->is_restless = false;
    inspection->is_restless = NULL;
  }
  if (!inspection->summary)
    inspection->summary = summarise(runtime, slot->block, inspection);
  return inspection->summary;
}

void summarise_indices(struct runtime *runtime, struct kernel_record *record,
                       struct bound_arrays *bound) {
  for (int i = 0; i < record->memo.index_count; i++) {
    struct index_use *use = &record->memo.index_uses[i];
    bound->bindings[use->array].summary = summary_for(runtime, record, bound, use);
  }
}

void inspect_indices(struct runtime *runtime, struct kernel_record *record,
                     struct bound_arrays *bound) {
  if (runtime->planner.rank_count > 1 && runtime->planner.mode != SPLIT_NEVER)
    summarise_indices(runtime, record, bound);
}
