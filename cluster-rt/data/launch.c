#include "data/launch.h"

#include "data/cargo.h"
#include "data/exchanges.h"
#include "data/inspect.h"
#include "data/itinerary.h"
#include "data/observer.h"
#include "data/pipeline.h"
#include "data/tune.h"
#include "support/integers.h"

#include <inttypes.h>
#include <math.h>

/* For light launches the plain kernel serves, as the driver has it cached for any size, until they
 * have taken about as long as a build. The lightest are all overhead. */
enum { HEAVY_WORK = 1 << 20, LIGHT_WORK = 1 << 14, WORK_OF_A_BUILD = 1 << 28 };
enum { OPERATIONS_PER_ACCESS = 4 };

/* One call of the program's, which may become many runs of its kernel. */
struct job {
  struct runtime *runtime;
  struct kernel_record *record;
  const struct arguments *arguments;
  const struct bound_arrays *bound;
  bool has_built, is_resumed;
};

/* A loop inside one that does not run may have any bounds. */
static bool is_empty(struct runtime *runtime, const struct acc_kernel *kernel,
                     const struct acc_bounds *bounds) {
  for (int64_t i = 0; i < kernel->loop_count; i++) {
    if (bounds[i].count < 0) {
      report_error(&kernel->site,
                   "the loop over '%s' never reaches its bound, since its step is %" PRId64
                   "; correct the step or the condition",
                   kernel->loops[i].index_name, bounds[i].step);
      runtime_abort(runtime);
    }
    if (!bounds[i].count)
      return true;
  }
  return false;
}

static void send_kernel(struct runtime *runtime, struct kernel_record *record) {
  runtime_open(runtime, &record->site);
  encode_kernel(&runtime->command, record, runtime->settings.tile);
  for (int rank = runtime->planner.rank_count - 1; rank >= 0; rank--)
    runtime_send(runtime, rank, NULL, NULL);
  record->sent = true;
}

static void send_plan(struct runtime *runtime, const struct kernel_record *record,
                      const struct launch *launch, bool overlap, struct planned planned) {
  exchanges_describe(runtime, launch, planned);
  for (int rank = runtime->planner.rank_count - 1; rank >= 0; rank--)
    if (planned.plan->involved[rank]) {
      encode_plan(&runtime->command, record, launch, overlap, planned, rank);
      runtime_send(runtime, rank, NULL, NULL);
    }
}

/* Whether this process's driver may have to compile for the plan. */
static bool needs_build(struct kernel_record *record, const struct bound_arrays *bound,
                        const struct plan *plan, int64_t manner) {
  bool has_edges = 0 < plan->interiors[0].count && plan->interiors[0].count < plan->shares[0].count;
  uint64_t variant =
      hash_word(1 + plan->ordering.ordered, 2 * bound->overlap + (plan->shares[0].count > 0));
  variant = hash_word(variant, manner);
  for (int64_t i = 0; i < record->memo.kernel->array_count; i++) {
    int64_t slot = bound->bindings[i].slot;
    bool is_pitched = slot >= 0 && plan->after[slot]->parts[0].window.pitch;
    /* Where the bulk does without the pitch, the edges need a build of their own. */
    if (is_pitched && plan_window_rows(plan, 0)[slot] >= 0)
      variant = hash_word(variant, 2 + has_edges);
    else
      variant = hash_word(variant, is_pitched);
  }
  return kernel_record_add_variant(record, variant);
}

static double iterations_of(const struct launch *launch) {
  double iterations = 1;
  for (int64_t i = 0; i < launch->kernel->loop_count; i++)
    iterations *= (double)launch->bounds[i].count;
  return iterations;
}

static bool deserves_version(struct kernel_record *record, const struct launch *launch,
                             const struct plan *plan) {
  double work = fmax(plan->work, iterations_of(launch) * (double)launch->kernel->specialties.cost /
                                     OPERATIONS_PER_ACCESS);
  if (work >= HEAVY_WORK || work < LIGHT_WORK)
    return work >= HEAVY_WORK;
  record->light_work += work;
  return record->light_work >= WORK_OF_A_BUILD;
}

static bool has_index_array(const struct acc_kernel *kernel) {
  for (int64_t i = 0; i < kernel->node_count; i++)
    if (kernel->nodes[i].operation == ACC_OP_ELEMENT)
      return true;
  return false;
}

/* Footprints guess low where a loop's bounds are loaded, and miss a loop over a sparse row. The
 * arrays' sizes bound it above. */
static int64_t depth_of(const struct launch *launch, const struct plan *plan) {
  double most = plan->work * (has_index_array(launch->kernel) ? 32 : 2), words = 0;
  for (int slot = 0; slot < launch->slot_count; slot++)
    words += (double)words_of(launch->layouts[slot]->size);
  return (int64_t)fmin(fmax(plan->work, fmin(words, most)) / iterations_of(launch), INT32_MAX);
}

static struct version choose_version(const struct job *job, const struct launch *launch,
                                     const struct plan *plan) {
  const struct acc_specialties *specialties = &job->record->memo.kernel->specialties;
  int64_t mode = job->runtime->settings.specialise;
  bool pays = mode == SPECIALISE_AUTO ? deserves_version(job->record, launch, plan)
                                      : mode == SPECIALISE_ALWAYS;
  if (!pays || job->bound->overlap ||
      !(specialties->sizes || specialties->tile_axes || specialties->lane_axes ||
        specialties->teams))
    return (struct version){0};
  struct version version =
      versions_choose(&job->record->versions, specialties->sizes, job->bound->scalars);
  version.depth = depth_of(launch, plan);
  version.may_build = !job->runtime->compiler_is_gone;
  return version;
}

static _Noreturn void fail_too_late(struct runtime *runtime, const struct acc_site *site) {
  report_error(site, "this kernel cannot be built while the program exits; run it before, or call "
                     "atexit after the program's first kernel");
  runtime_abort(runtime);
}

static void charge_windows(struct runtime *runtime, const struct acc_kernel *kernel,
                           const struct bound_arrays *bound, const struct plan *plan) {
  char reason[REASON_BYTES];
  verdict_describe(plan->verdict, kernel, reason, sizeof reason);
  bool is_unsplit = plan->verdict.obstacle && runtime->planner.rank_count > 1;
  for (int slot = 0; slot < bound->slot_count; slot++)
    block_charge(runtime, &kernel->site, bound->slots[slot].block, plan->after[slot],
                 is_unsplit ? reason : NULL);
}

static void adopt_layouts(struct runtime *runtime, const struct acc_kernel *kernel,
                          const struct bound_arrays *bound, const struct plan *plan) {
  if (plan->changes_windows)
    charge_windows(runtime, kernel, bound, plan);
  for (int slot = 0; slot < bound->slot_count; slot++) {
    struct block *block = bound->slots[slot].block;
    layout_release(&runtime->planner.layouts, block->layout);
    block->layout = layout_retain(plan->after[slot]);
  }
}

static void send_run(struct runtime *runtime, const struct run_order *order,
                     const struct plan *plan, struct outcome *outcome) {
  observe_run(order->launch, order->bound);
  for (int rank = runtime->planner.rank_count - 1; rank >= 0; rank--) {
    if (!plan->involved[rank])
      continue;
    void *reply = results_reply(outcome, rank);
    encode_run(&runtime->command, order, (struct chunk_order){.phase = PHASE_WHOLE},
               reply ? results_bytes(outcome) : 0);
    runtime_send(runtime, rank, NULL, reply);
  }
}

static void follow_plan(struct job *job, const struct launch *launch, struct planned planned) {
  struct runtime *runtime = job->runtime;
  const struct plan *plan = planned.plan;
  struct run_order order = {launch, job->bound, planned.number, choose_version(job, launch, plan)};
  bool in_chunks = pipeline_has_cargo(job->bound);
  bool builds = (planned.is_new || order.version.number || in_chunks) &&
                needs_build(job->record, job->bound, plan, 2 * order.version.number + in_chunks);
  if (builds && runtime->compiler_is_gone)
    fail_too_late(runtime, &launch->kernel->site);
  adopt_layouts(runtime, launch->kernel, job->bound, plan);
  if (!job->is_resumed)
    kernel_record_count(job->record, plan, runtime->planner.rank_count);
  exchanges_count(planned);
  runtime->bytes_between_ranks += plan->transferred_bytes;
  struct outcome *outcome = results_expect(runtime, launch, plan->shares, job->bound->sizes);
  if (in_chunks)
    pipeline_run(runtime, job->record, &order, plan, outcome);
  else
    send_run(runtime, &order, plan, outcome);
  runtime->has_launched = runtime->must_settle = true;
  runtime_check(runtime);
  if (outcome)
    results_collect(runtime, outcome, job->arguments, job->bound->sizes);
  if (builds) {
    runtime_finish(runtime);
    results_report(runtime);
  }
  job->has_built |= builds;
}

static struct verdict run(struct job *job, const struct acc_bounds *bounds);

/* The launch counts as split if any of its steps is. */
static struct verdict run_in_steps(struct job *job, const struct launch *launch, int loop,
                                   struct verdict verdict) {
  for (int64_t step = 0; step < launch->bounds[loop].count; step++) {
    struct acc_bounds one[ACC_MAX_LOOPS];
    share_bounds(launch, loop, (struct share){step, 1}, one);
    if (!run(job, one).obstacle)
      verdict.obstacle = OBSTACLE_NONE;
  }
  return verdict;
}

static struct verdict run(struct job *job, const struct acc_bounds *bounds) {
  const struct bound_arrays *bound = job->bound;
  struct layout *layouts[MAX_SLOTS];
  for (int slot = 0; slot < bound->slot_count; slot++)
    layouts[slot] = bound->slots[slot].block->layout;
  struct launch launch = {.kernel = job->record->memo.kernel,
                          .bounds = bounds,
                          .scalars = bound->scalars,
                          .bindings = bound->bindings,
                          .slot_count = bound->slot_count,
                          .layouts = layouts,
                          .step_work = job->runtime->ranks[0].device.runs_as_gpu ? GPU_STEP_WORK
                                                                                 : CPU_STEP_WORK};
  struct planned planned = planner_plan(&job->runtime->planner, &job->record->memo, &launch);
  if (planned.is_new && !planned.plan->ordering.stepped)
    send_plan(job->runtime, job->record, &launch, bound->overlap, planned);
  if (pipeline_has_cargo(bound) && !pipeline_suits(job->runtime, &launch, bound, planned.plan)) {
    for (int slot = 0; slot < bound->slot_count; slot++)
      cargo_deliver(job->runtime, bound->slots[slot].block);
    return run(job, bounds);
  }
  if (planned.plan->ordering.stepped)
    return run_in_steps(job, &launch, planned.plan->ordering.loop, planned.plan->verdict);
  follow_plan(job, &launch, planned);
  return planned.plan->verdict;
}

/* A recording has one rank, which uses no indices, but its replay on several will. */
static void note_launch(struct runtime *runtime, struct kernel_record *record,
                        const struct acc_bounds *bounds, struct bound_arrays *bound) {
  summarise_indices(runtime, record, bound);
  itinerary_launch(&record->memo, bounds, bound);
  for (int64_t i = 0; i < record->memo.kernel->array_count; i++)
    bound->bindings[i].summary = NULL;
}

/* A reduction is combined with its variable's value on the device. */
static void deliver_variables(struct runtime *runtime, const struct acc_kernel *kernel,
                              void *const *variables) {
  for (int64_t i = 0; i < kernel->reduction_count; i++) {
    const struct mapping *mapping =
        table_find(&runtime->table, bytes_at(address_of(variables[i]), 1));
    if (mapping)
      cargo_deliver(runtime, mapping->block);
  }
}

bool launch_kernel(struct runtime *runtime, const struct acc_kernel *kernel,
                   const struct acc_bounds *bounds, const struct arguments *arguments) {
  struct kernel_record *record = kernel_record(&runtime->kernels, kernel, runtime->link.rank_count);
  record->launches++;
  if (is_empty(runtime, kernel, bounds))
    return false;
  if (!record->sent)
    send_kernel(runtime, record);
  struct bound_arrays bound;
  bind_arrays(runtime, record, bounds, arguments, &bound);
  deliver_variables(runtime, kernel, arguments->variables);
  tune_for_memory(runtime, &bound);
  inspect_indices(runtime, record, &bound);
  if (itinerary_is_started())
    note_launch(runtime, record, bounds, &bound);
  struct job job = {runtime, record, arguments, &bound, false, false};
  kernel_record_judge(record, run(&job, bounds));
  job.is_resumed = true;
  while (arguments->resume &&
         (bounds = arguments->resume(runtime, arguments->context, bound.scalars)))
    run(&job, bounds);
  unbind_arrays(runtime, &bound);
  return job.has_built;
}
