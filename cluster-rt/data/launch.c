#include "data/launch.h"

#include "data/encode.h"
#include "data/mapping.h"
#include "data/results.h"
#include "support/integers.h"
#include "support/memory.h"

#include <stdlib.h>

static bool is_empty(const struct acc_kernel *kernel, const struct acc_bounds *bounds) {
  for (int64_t i = 0; i < kernel->loop_count; i++)
    if (bounds[i].count <= 0)
      return true;
  return false;
}

static void send_kernel(struct runtime *runtime, struct kernel_record *record) {
  runtime_open(runtime, &record->site);
  encode_kernel(&runtime->command, record);
  for (int rank = runtime->planner.rank_count - 1; rank >= 0; rank--)
    runtime_send(runtime, rank, NULL, NULL);
  record->sent = true;
}

static void send_plan(struct runtime *runtime, const struct kernel_record *record,
                      const struct launch *launch, bool overlap, struct planned planned) {
  for (int rank = runtime->planner.rank_count - 1; rank >= 0; rank--)
    if (planned.plan->involved[rank]) {
      encode_plan(&runtime->command, record, launch, overlap, planned, rank);
      runtime_send(runtime, rank, NULL, NULL);
    }
}

/* Whether this process's driver may have to compile for the plan. */
static bool needs_build(struct kernel_record *record, const struct bound_arrays *bound,
                        const struct plan *plan) {
  uint64_t variant = hash_word(1, 2 * bound->overlap + (plan->shares[0].count > 0));
  for (int64_t i = 0; i < record->memo.kernel->array_count; i++) {
    int64_t slot = bound->bindings[i].slot;
    variant = hash_word(variant, slot >= 0 && plan->after[slot]->parts[0].window.pitch);
  }
  return kernel_record_add_variant(record, variant);
}

static _Noreturn void fail_too_late(struct runtime *runtime, const struct acc_site *site) {
  report_error(site, "this kernel cannot be built while the program exits; run it before, or call "
                     "atexit after the program's first kernel");
  runtime_abort(runtime);
}

static void adopt_layouts(struct runtime *runtime, const struct acc_site *site,
                          const struct bound_arrays *bound, const struct plan *plan) {
  for (int slot = 0; slot < bound->slot_count; slot++) {
    struct mapping *mapping = bound->slots[slot].mapping;
    if (plan->changes_windows)
      mapping_charge(runtime, site, mapping, plan->after[slot]);
    layout_release(&runtime->planner.layouts, mapping->layout);
    mapping->layout = layout_retain(plan->after[slot]);
  }
}

static void run(struct runtime *runtime, const struct launch *launch,
                const struct bound_arrays *bound, struct planned planned, void *const *variables) {
  int rank_count = runtime->planner.rank_count;
  int64_t words = results_words(launch->kernel);
  uint64_t *replies = words ? allocate(rank_count * words, sizeof *replies) : NULL;
  encode_run(&runtime->command, launch, bound, planned.number, words * (int64_t)sizeof *replies);
  for (int rank = rank_count - 1; rank >= 0; rank--)
    if (planned.plan->involved[rank])
      runtime_send(runtime, rank, NULL, replies ? replies + rank * words : NULL);
  if (replies) {
    runtime_wait(runtime);
    results_apply(runtime, launch->kernel, planned.plan->shares, replies, variables);
    free(replies);
  }
  runtime_check(runtime);
}

bool launch_kernel(struct runtime *runtime, const struct acc_kernel *kernel,
                   const struct acc_bounds *bounds, const struct acc_array_argument *arrays,
                   const uint64_t *scalars, void *const *variables) {
  struct kernel_record *record = kernel_record(&runtime->kernels, kernel, runtime->link.rank_count);
  record->launches++;
  if (is_empty(kernel, bounds))
    return false;
  if (!record->sent)
    send_kernel(runtime, record);

  struct bound_arrays bound;
  bind_arrays(runtime, kernel, arrays, kernel_memo_reach(&record->memo, bounds, scalars), &bound);
  struct layout *layouts[MAX_SLOTS];
  for (int slot = 0; slot < bound.slot_count; slot++)
    layouts[slot] = bound.slots[slot].mapping->layout;
  struct launch launch = {kernel, bounds, scalars, bound.bindings, bound.slot_count, layouts, 0};

  struct planned planned = planner_plan(&runtime->planner, &record->memo, &launch);
  bool builds = planned.is_new && needs_build(record, &bound, planned.plan);
  if (builds && runtime->compiler_is_gone)
    fail_too_late(runtime, &kernel->site);
  if (planned.is_new)
    send_plan(runtime, record, &launch, bound.overlap, planned);
  adopt_layouts(runtime, &kernel->site, &bound, planned.plan);
  kernel_record_count(record, planned.plan, runtime->planner.rank_count);
  runtime->bytes_between_ranks += planned.plan->transferred_bytes;
  run(runtime, &launch, &bound, planned, variables);
  unbind_arrays(runtime, &bound);
  if (builds)
    runtime_finish(runtime);
  return builds;
}
