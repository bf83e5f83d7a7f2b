#include "plan/schedule.h"

#include "plan/footprint.h"
#include "plan/interior.h"
#include "support/memory.h"

#include <math.h>
#include <stdlib.h>

struct scheduler {
  struct plan *plan;
  const struct launch *launch;
  struct form *forms;
  double smallest_share; /* that is worth cutting in pieces; infinite if none may be cut */
  /* The ranks of a stencil are alike, so the last answer is the first guess for as many senders. */
  struct edges guess;
  size_t guess_senders;
};

static bool may_run_in_pieces(const struct plan *plan, const struct acc_kernel *kernel) {
  for (int64_t i = 0; i < kernel->array_count; i++)
    if (kernel->arrays[i].flags & (ACC_REDUCED | ACC_PRINT_LOG))
      return false;
  return ordering_frees(plan->ordering, plan->loop);
}

static double smallest_share(const struct plan *plan, const struct launch *launch,
                             const struct tuning *tuning) {
  if (!plan->transfer_count || !may_run_in_pieces(plan, launch->kernel))
    return INFINITY;
  double iterations = 1;
  for (int loop = 0; loop < launch->kernel->loop_count; loop++)
    iterations *= plan->ordering.ordered >> loop & 1 ? 1 : (double)launch->bounds[loop].count;
  double work = footprint_work(launch->kernel, launch->bounds, launch->scalars);
  return (double)launch->bounds[plan->loop].count *
         fmax(tuning->overlap_work / work, tuning->overlap_iterations / iterations);
}

/* Fills in a set for each slot, and returns how many transfers bring them. */
static size_t list_incoming(const struct plan *plan, int rank, struct ranges *incoming) {
  size_t senders = 0;
  for (size_t i = plan->index.starts[rank]; i < plan->index.starts[rank + 1]; i++) {
    const struct transfer *transfer = &plan->transfers[plan->index.numbers[i]];
    if (transfer->to == rank) {
      ranges_push_all(&incoming[transfer->slot], &transfer->bytes);
      senders++;
    }
  }
  for (int slot = 0; slot < plan->slot_count; slot++)
    ranges_sort(&incoming[slot]);
  return senders;
}

static struct share find_interior(struct scheduler *scheduler, const struct interior_query *query,
                                  size_t senders) {
  if (!senders)
    return query->share;
  if ((double)query->share.count < scheduler->smallest_share)
    return (struct share){0};
  bool found =
      (senders == scheduler->guess_senders && interior_is_clear(query, scheduler->guess)) ||
      interior_find(query, &scheduler->guess);
  scheduler->guess_senders = found ? senders : 0;
  return found ? share_within(query->share, scheduler->guess) : (struct share){0};
}

static struct share interior_of(struct scheduler *scheduler, int rank) {
  const struct plan *plan = scheduler->plan;
  struct ranges *incoming = allocate(plan->slot_count, sizeof *incoming);
  struct interior_query query = {scheduler->launch, scheduler->forms, plan->loop,
                                 plan->shares[rank], incoming};
  struct share interior = find_interior(scheduler, &query, list_incoming(plan, rank, incoming));
  for (int slot = 0; slot < plan->slot_count; slot++)
    ranges_free(&incoming[slot]);
  free(incoming);
  return interior;
}

static void find_window_rows(struct plan *plan, const struct launch *launch, int rank) {
  int64_t *rows = plan_window_rows(plan, rank);
  struct share bulk = plan->interiors[rank].count ? plan->interiors[rank] : plan->shares[rank];
  struct demand demand = {0};
  for (int slot = 0; slot < plan->slot_count; slot++) {
    struct window window = plan->after[slot]->parts[rank].window;
    rows[slot] = -1;
    if (!window.pitch)
      continue;
    if (!demand.uses)
      demand = demand_of(launch, plan->loop, &bulk, 1);
    const struct use *use = demand_use(&demand, slot, 0);
    rows[slot] =
        window_row_of(window, range_hull(ranges_hull(&use->reads), ranges_hull(&use->writes)));
  }
  demand_free(&demand);
}

void schedule_plan(struct plan *plan, const struct launch *launch, int rank_count,
                   const struct tuning *tuning) {
  struct scheduler scheduler = {
      .plan = plan, .launch = launch, .smallest_share = smallest_share(plan, launch, tuning)};
  if (plan->transfer_count)
    scheduler.forms = footprint_evaluate(launch->kernel, launch->bounds, launch->scalars);
  plan->interiors = allocate(rank_count, sizeof *plan->interiors);
  plan->window_rows = allocate((size_t)rank_count * plan->slot_count, sizeof *plan->window_rows);
  for (int rank = 0; rank < rank_count; rank++) {
    if (!plan->shares[rank].count)
      continue;
    if (!plan->merges.count)
      plan->interiors[rank] = interior_of(&scheduler, rank);
    find_window_rows(plan, launch, rank);
  }
  free(scheduler.forms);
}
