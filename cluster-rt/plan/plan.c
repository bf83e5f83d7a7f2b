#include "plan/plan.h"

#include "plan/fit.h"
#include "plan/footprint.h"
#include "plan/schedule.h"
#include "support/memory.h"

#include <stdlib.h>

/* Sources come from the layout before the launch, so all transfers can run at once. */
static void fetch_all(struct transfers *transfers, const struct demand *demand, int slot,
                      const struct layout *before, struct layout *draft) {
  struct directory holders = {0};
  bool is_listed = false;
  for (int rank = 0; rank < draft->rank_count; rank++) {
    struct ranges missing =
        ranges_difference(&demand_use(demand, slot, rank)->reads, &before->parts[rank].held);
    if (!missing.count)
      continue;
    if (!is_listed)
      holders = directory_of_holders(before);
    is_listed = true;
    struct ranges fetched = transfers_fetch(transfers, &holders, slot, rank, &missing);
    ranges_add(&draft->parts[rank].held, &fetched);
    ranges_free(&fetched);
    ranges_free(&missing);
  }
  free(holders.items);
}

/* Leaves each merge's result on its first rank. Returns the slot's merged bytes. */
static struct ranges record_merges(struct plan *plan, struct layout *draft, int slot) {
  struct ranges merged = {0};
  for (size_t i = 0; i < plan->merges.count; i++) {
    const struct merge *merge = &plan->merges.items[i];
    if (merge->slot != slot)
      continue;
    ranges_push_all(&merged, &merge->contest.bytes);
    for (int place = 1; place < merge->contest.rank_count; place++)
      ranges_remove(&draft->parts[merge->contest.ranks[place]].held, &merge->contest.bytes);
    if (merge->blend.kind == BLEND_CHANGES)
      plan->transferred_bytes += merge_traffic(merge);
  }
  ranges_sort(&merged);
  return merged;
}

/* It takes the merged bytes out of the demand's writes. */
static void take_ownership(struct layout *draft, const struct demand *demand, int slot,
                           const struct ranges *taken, const struct ranges *merged) {
  for (int rank = 0; rank < draft->rank_count; rank++) {
    struct ranges *own = &demand_use(demand, slot, rank)->writes;
    ranges_remove(own, merged);
    ranges_remove(&draft->parts[rank].owned, taken);
    ranges_add(&draft->parts[rank].owned, own);
  }
  draft->settled = true;
}

static void record_writes(struct plan *plan, struct layout *draft, const struct demand *demand,
                          int slot) {
  struct ranges written = demand_writes(demand, slot);
  for (int rank = 0; rank < draft->rank_count; rank++) {
    ranges_remove(&draft->parts[rank].held, &written);
    ranges_add(&draft->parts[rank].held, &demand_use(demand, slot, rank)->writes);
  }
  /* Merged bytes keep their owners: the rank that gets a result has not earned the work on it. */
  struct ranges merged = record_merges(plan, draft, slot);
  ranges_remove(&written, &merged);
  if (draft->rank_count > 1 && ranges_bytes(&written) > draft->size / SPLIT_SMALL_FRACTION)
    take_ownership(draft, demand, slot, &written, &merged);
  ranges_free(&merged);
  ranges_free(&written);
}

static enum window_shape shape_for(const struct plan *plan, const struct launch *launch, int slot) {
  for (int64_t i = 0; i < launch->kernel->array_count; i++)
    if (launch->bindings[i].slot == slot && (launch->kernel->arrays[i].flags & ACC_FLAT_ONLY))
      return SHAPE_FLAT;
  return plan->verdict.obstacle ? SHAPE_FLAT_IF_NEW : SHAPE_SMALLEST;
}

static void make_room(struct plan *plan, struct layout *draft, int rank, const struct use *use,
                      enum window_shape shape, bool is_scarce) {
  struct window old = draft->parts[rank].window;
  struct ranges needed = ranges_copy(&use->reads);
  ranges_add(&needed, &use->writes);
  fit_window(draft, rank, &needed, shape, is_scarce);
  ranges_free(&needed);
  plan->changes_windows |= !window_equal(old, draft->parts[rank].window);
}

/* Returns a draft of the slot's layout after the launch. */
static struct layout *plan_slot(struct plan *plan, const struct launch *launch,
                                const struct demand *demand, int slot, const struct tuning *tuning,
                                struct transfers *transfers) {
  struct layout *draft = layout_draft(launch->layouts[slot]);
  enum window_shape shape = shape_for(plan, launch, slot);
  for (int rank = 0; rank < draft->rank_count; rank++)
    if (plan->shares[rank].count)
      make_room(plan, draft, rank, demand_use(demand, slot, rank), shape, tuning->is_crowded);
  fetch_all(transfers, demand, slot, launch->layouts[slot], draft);
  record_writes(plan, draft, demand, slot);
  return draft;
}

/* Takes the transfers over. */
static void adopt_transfers(struct plan *plan, struct transfers *transfers, int rank_count,
                            const struct tuning *tuning) {
  struct routing routing = transfers_route(transfers, rank_count, tuning);
  plan->parcel_count = routing.parcel_count;
  plan->manner = routing.manner;
  struct transfer_index index = transfers_index(transfers, rank_count);
  plan->index = index;
  plan->transfers = transfers->items;
  plan->transfer_count = transfers->count;
  for (size_t i = 0; i < transfers->count; i++)
    plan->transferred_bytes += ranges_bytes(&transfers->items[i].bytes);
  for (int rank = 0; rank < rank_count; rank++)
    plan->involved[rank] = plan->shares[rank].count || index.starts[rank] < index.starts[rank + 1];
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
                       enum split_mode mode, const struct tuning *tuning) {
  struct plan *plan = allocate(1, sizeof *plan);
  plan->ordering = ordering_choose(launch);
  if (plan->ordering.stepped) {
    plan->verdict =
        (struct verdict){OBSTACLE_DEPENDENCE, plan->ordering.array, plan->ordering.loop};
    return plan;
  }
  struct split split = split_choose(launch, plan->ordering, rank_count, mode, tuning);
  *plan = (struct plan){.ordering = plan->ordering,
                        .loop = split.loop,
                        .shares = split.shares,
                        .involved = allocate(rank_count, sizeof *plan->involved),
                        .verdict = explain(launch, split.verdict, plan->ordering),
                        .work = footprint_work(launch->kernel, launch->bounds, launch->scalars),
                        .merges = split.merges,
                        .slot_count = launch->slot_count,
                        .before = allocate(launch->slot_count, sizeof *plan->before),
                        .after = allocate(launch->slot_count, sizeof *plan->after)};
  struct transfers transfers = {0};
  for (int slot = 0; slot < launch->slot_count; slot++) {
    plan->before[slot] = layout_retain(launch->layouts[slot]);
    plan->after[slot] =
        layout_intern(pool, plan_slot(plan, launch, &split.demand, slot, tuning, &transfers));
  }
  demand_free(&split.demand);
  adopt_transfers(plan, &transfers, rank_count, tuning);
  schedule_plan(plan, launch, rank_count, tuning);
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
  free(plan->index.starts);
  free(plan->index.numbers);
  merges_free(&plan->merges);
  free(plan->interiors);
  free(plan->window_rows);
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
  for (size_t i = 0; i < plan->merges.count; i++)
    pieces += plan->merges.items[i].contest.bytes.count;
  return pieces;
}
