#include "plan/demand.h"

#include "plan/footprint.h"
#include "support/memory.h"

#include <stdlib.h>
#include <string.h>

void share_bounds(const struct launch *launch, int loop, struct share share,
                  struct acc_bounds bounds[ACC_MAX_LOOPS]) {
  memcpy(bounds, launch->bounds, launch->kernel->loop_count * sizeof *bounds);
  /* Unsigned, because the index of an unsigned loop may wrap. */
  bounds[loop].first =
      (int64_t)((uint64_t)bounds[loop].first + (uint64_t)share.first * bounds[loop].step);
  bounds[loop].count = share.count;
}

/* A lone rank that holds the whole array learns nothing from an access's gaps. */
static int64_t useful_pieces(const struct layout *layout) {
  const struct ranges *held = &layout->parts[0].held;
  bool complete = held->count == 1 && ranges_bytes(held) == layout->size;
  return layout->rank_count == 1 && complete ? 1 : FOOTPRINT_MAX_PIECES;
}

struct ranges demand_touched(const struct launch *launch, const struct form *forms,
                             const struct acc_access *access, bool *certain) {
  const struct binding *binding = &launch->bindings[access->array];
  struct range extent = binding_extent(launch, binding);
  *certain = false;
  return binding->blind
             ? ranges_of(extent)
             : footprint_ranges(launch->kernel, launch->bindings, forms, access, binding->offset,
                                extent, useful_pieces(launch->layouts[binding->slot]), certain);
}

static void add_access(struct use *use, const struct launch *launch, const struct form *forms,
                       const struct acc_access *access, bool only_certain) {
  bool certain = false;
  struct ranges touched = demand_touched(launch, forms, access, &certain);
  if ((access->flags & ACC_WRITES) && (certain || !only_certain))
    ranges_add(&use->writes, &touched);
  if (certain ? access->flags & ACC_READS : !only_certain)
    ranges_add(&use->reads, &touched);
  ranges_free(&touched);
}

static void add_share(struct demand *demand, const struct launch *launch, int rank,
                      const struct acc_bounds *bounds, bool only_certain) {
  const struct acc_kernel *kernel = launch->kernel;
  struct form *forms = footprint_evaluate_launch(launch, bounds);
  for (int64_t i = 0; i < kernel->access_count; i++) {
    struct binding binding = launch->bindings[kernel->accesses[i].array];
    if (binding.slot >= 0)
      add_access(demand_use(demand, (int)binding.slot, rank), launch, forms, &kernel->accesses[i],
                 only_certain);
  }
  for (int64_t i = 0; i < kernel->array_count; i++) {
    const struct binding *binding = &launch->bindings[i];
    if ((kernel->arrays[i].flags & ACC_ROW_TABLE) && binding->slot >= 0) {
      struct ranges *reads = &demand_use(demand, (int)binding->slot, rank)->reads;
      ranges_free(reads);
      *reads = ranges_of(binding_extent(launch, binding));
    }
  }
  free(forms);
}

static struct demand gather(const struct launch *launch, int loop, const struct share *shares,
                            int rank_count, bool only_certain) {
  struct demand demand = {launch->slot_count, rank_count,
                          allocate(launch->slot_count * rank_count, sizeof(struct use))};
  for (int rank = 0; rank < rank_count; rank++) {
    if (!shares[rank].count)
      continue;
    struct acc_bounds bounds[ACC_MAX_LOOPS];
    share_bounds(launch, loop, shares[rank], bounds);
    add_share(&demand, launch, rank, bounds, only_certain);
  }
  return demand;
}

struct demand demand_of(const struct launch *launch, int loop, const struct share *shares,
                        int rank_count) {
  return gather(launch, loop, shares, rank_count, false);
}

struct demand demand_certain(const struct launch *launch, int loop, const struct share *shares,
                             int rank_count) {
  return gather(launch, loop, shares, rank_count, true);
}

void demand_free(struct demand *demand) {
  for (int i = 0; i < demand->slot_count * demand->rank_count; i++) {
    ranges_free(&demand->uses[i].reads);
    ranges_free(&demand->uses[i].writes);
  }
  free(demand->uses);
  *demand = (struct demand){0};
}

struct ranges demand_writes(const struct demand *demand, int slot) {
  struct ranges all = {0};
  for (int rank = 0; rank < demand->rank_count; rank++)
    ranges_push_all(&all, &demand_use(demand, slot, rank)->writes);
  ranges_sort(&all);
  return all;
}

enum conflict demand_conflict(const struct demand *demand, int slot) {
  struct ranges all = demand_writes(demand, slot);
  int64_t written = 0, read_from_others = 0;
  for (int rank = 0; rank < demand->rank_count; rank++) {
    const struct use *use = demand_use(demand, slot, rank);
    written += ranges_bytes(&use->writes);
    read_from_others +=
        ranges_common_bytes(&use->reads, &all) - ranges_common_bytes(&use->reads, &use->writes);
  }
  bool overlap = written > ranges_bytes(&all);
  ranges_free(&all);
  return overlap ? WRITES_OVERLAP : read_from_others ? READS_OTHERS_WRITES : NO_CONFLICT;
}

int64_t demand_bytes(const struct demand *demand) {
  int64_t bytes = 0;
  for (const struct use *use = demand->uses;
       use < demand->uses + demand->slot_count * demand->rank_count; use++)
    bytes += ranges_bytes(&use->reads) + ranges_bytes(&use->writes) -
             ranges_common_bytes(&use->reads, &use->writes);
  return bytes;
}

static int64_t slot_cost(const struct demand *demand, int slot, const struct layout *layout) {
  struct ranges defined = layout_defined(layout);
  int64_t cost = 0;
  for (int rank = 0; rank < layout->rank_count; rank++) {
    const struct use *use = demand_use(demand, slot, rank);
    const struct part *part = &layout->parts[rank];
    cost +=
        ranges_common_bytes(&use->reads, &defined) - ranges_common_bytes(&use->reads, &part->held);
    if (layout->settled || layout->hint == ACC_PARTITION)
      cost += ranges_bytes(&use->writes) - ranges_common_bytes(&use->writes, &part->owned);
  }
  ranges_free(&defined);
  return cost;
}

int64_t demand_cost(const struct demand *demand, const struct launch *launch) {
  int64_t cost = 0;
  for (int slot = 0; slot < demand->slot_count; slot++)
    cost += slot_cost(demand, slot, launch->layouts[slot]);
  return cost;
}
