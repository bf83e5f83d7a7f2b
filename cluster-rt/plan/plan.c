#include "plan/plan.h"

#include "plan/fit.h"
#include "support/memory.h"

#include <stdlib.h>

/* Takes `bytes` over. */
static void add_transfer(struct plan *plan, int slot, int from, int to, struct ranges bytes) {
  plan->transfers = reserve(plan->transfers, &plan->transfer_capacity, plan->transfer_count + 1,
                            sizeof *plan->transfers);
  plan->transfers[plan->transfer_count++] = (struct transfer){slot, from, to, bytes};
  plan->transferred_bytes += ranges_bytes(&bytes);
  plan->involved[from] = true;
}

/* Sources come from the layout before the launch, so all transfers can run at once. */
static void fetch(struct plan *plan, int slot, int rank, const struct ranges *reads,
                  struct layout *draft) {
  const struct layout *before = plan->before[slot];
  struct ranges missing = ranges_difference(reads, &before->parts[rank].held);
  if (!missing.count)
    return;
  struct ranges *sources = allocate(before->rank_count, sizeof *sources);
  layout_sources(before, &missing, rank + 1, sources);
  for (int from = 0; from < before->rank_count; from++)
    if (sources[from].count) {
      ranges_add(&draft->parts[rank].held, &sources[from]);
      add_transfer(plan, slot, from, rank, sources[from]);
    }
  free(sources);
  ranges_free(&missing);
}

static void record_writes(struct layout *draft, const struct demand *demand, int slot) {
  struct ranges all = demand_writes(demand, slot);
  bool takes_ownership =
      draft->rank_count > 1 && ranges_bytes(&all) > draft->size / SPLIT_SMALL_FRACTION;
  for (int rank = 0; rank < draft->rank_count; rank++) {
    struct part *part = &draft->parts[rank];
    const struct ranges *own = &demand_use(demand, slot, rank)->writes;
    ranges_remove(&part->held, &all);
    ranges_add(&part->held, own);
    if (takes_ownership) {
      ranges_remove(&part->owned, &all);
      ranges_add(&part->owned, own);
    }
  }
  draft->settled |= takes_ownership;
  ranges_free(&all);
}

static enum window_shape shape_for(const struct plan *plan, const struct launch *launch, int slot) {
  for (int64_t i = 0; i < launch->kernel->array_count; i++)
    if (launch->bindings[i].slot == slot && (launch->kernel->arrays[i].flags & ACC_FLAT_ONLY))
      return SHAPE_FLAT;
  return plan->verdict.obstacle ? SHAPE_FLAT_IF_NEW : SHAPE_SMALLEST;
}

static void make_room(struct plan *plan, struct layout *draft, int rank, const struct use *use,
                      enum window_shape shape) {
  struct window old = draft->parts[rank].window;
  struct ranges needed = ranges_copy(&use->reads);
  ranges_add(&needed, &use->writes);
  fit_window(draft, rank, &needed, shape);
  ranges_free(&needed);
  plan->changes_windows |= !window_equal(old, draft->parts[rank].window);
}

/* Returns a draft of the slot's layout after the launch. */
static struct layout *plan_slot(struct plan *plan, const struct launch *launch,
                                const struct demand *demand, int slot) {
  struct layout *draft = layout_draft(launch->layouts[slot]);
  enum window_shape shape = shape_for(plan, launch, slot);
  for (int rank = 0; rank < draft->rank_count; rank++)
    if (plan->shares[rank].count) {
      make_room(plan, draft, rank, demand_use(demand, slot, rank), shape);
      fetch(plan, slot, rank, &demand_use(demand, slot, rank)->reads, draft);
    }
  record_writes(draft, demand, slot);
  return draft;
}

/* Ranks whose shares touch none of each other's bytes may run an ordered loop side by side, so a
 * dependence forbids nothing itself. It is the better explanation, though. */
static struct verdict explain(const struct launch *launch, struct verdict verdict,
                              struct ordering ordering) {
  bool is_outermost = ordering.ordered;
  for (int loop = 0; loop < ordering.loop; loop++)
    is_outermost &= launch->bounds[loop].count == 1;
  return verdict.obstacle && is_outermost
             ? (struct verdict){OBSTACLE_DEPENDENCE, ordering.array, ordering.loop}
             : verdict;
}

struct plan *plan_make(struct layout_pool *pool, const struct launch *launch, int rank_count,
                       enum split_mode mode) {
  struct plan *plan = allocate(1, sizeof *plan);
  plan->ordering = ordering_choose(launch);
  if (plan->ordering.stepped) {
    plan->verdict =
        (struct verdict){OBSTACLE_DEPENDENCE, plan->ordering.array, plan->ordering.loop};
    return plan;
  }
  struct split split = split_choose(launch, plan->ordering, rank_count, mode);
  *plan = (struct plan){.ordering = plan->ordering,
                        .loop = split.loop,
                        .shares = split.shares,
                        .involved = allocate(rank_count, sizeof *plan->involved),
                        .verdict = explain(launch, split.verdict, plan->ordering),
                        .slot_count = launch->slot_count,
                        .before = allocate(launch->slot_count, sizeof *plan->before),
                        .after = allocate(launch->slot_count, sizeof *plan->after)};
  for (int rank = 0; rank < rank_count; rank++)
    plan->involved[rank] = split.shares[rank].count > 0;
  for (int slot = 0; slot < launch->slot_count; slot++) {
    plan->before[slot] = layout_retain(launch->layouts[slot]);
    plan->after[slot] = layout_intern(pool, plan_slot(plan, launch, &split.demand, slot));
  }
  demand_free(&split.demand);
  return plan;
}

void plan_free(struct layout_pool *pool, struct plan *plan) {
  for (int slot = 0; slot < plan->slot_count; slot++) {
    layout_release(pool, plan->before[slot]);
    layout_release(pool, plan->after[slot]);
  }
  for (size_t i = 0; i < plan->transfer_count; i++)
    ranges_free(&plan->transfers[i].bytes);
  free(plan->transfers);
  free(plan->before);
  free(plan->after);
  free(plan->involved);
  free(plan->shares);
  free(plan);
}

size_t plan_pieces(const struct plan *plan) {
  size_t pieces = 0;
  for (int slot = 0; slot < plan->slot_count; slot++)
    pieces += layout_pieces(plan->after[slot]);
  for (size_t i = 0; i < plan->transfer_count; i++)
    pieces += plan->transfers[i].bytes.count;
  return pieces;
}
