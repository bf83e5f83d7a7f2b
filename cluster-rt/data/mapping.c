#include "data/mapping.h"

#include "data/subarray.h"
#include "plan/fit.h"
#include "support/memory.h"

#include <inttypes.h>

/* A smaller mapping is often a reduction's variable, which no kernel ever needs on the device. */
enum { EAGER_BYTES = 4096 };

static _Noreturn void fail_for_memory(struct runtime *runtime, const struct acc_site *site,
                                      const struct mapping *mapping, int rank, int64_t wanted) {
  const struct rank *state = &runtime->ranks[rank];
  bool limited = state->device.memory_bytes == runtime->settings.device_memory;
  if (wanted > state->device.buffer_bytes && wanted <= state->device.memory_bytes)
    report_error(site,
                 "no device memory left for %s: rank %d needs %" PRId64 " bytes of it, and its "
                 "device's largest buffer is %" PRId64 "; use more ranks",
                 mapping->description, rank, wanted, state->device.buffer_bytes);
  else
    report_error(site,
                 "no device memory left for %s: rank %d needs %" PRId64 " bytes of it, and has "
                 "%" PRId64 " of %" PRId64 " free; use more ranks, %s",
                 mapping->description, rank, wanted, state->device.memory_bytes - state->used_bytes,
                 state->device.memory_bytes,
                 limited ? "or raise ACCCLUSTER_DEVICE_MEMORY"
                         : "or keep less data present at once");
  runtime_abort(runtime);
}

void mapping_charge(struct runtime *runtime, const struct acc_site *site,
                    const struct mapping *mapping, const struct layout *next) {
  for (int rank = 0; rank < next->rank_count; rank++) {
    struct rank *state = &runtime->ranks[rank];
    int64_t wanted = window_bytes(next->parts[rank].window);
    state->used_bytes -= window_bytes(mapping->layout->parts[rank].window);
    if (wanted > state->device.buffer_bytes ||
        state->used_bytes + wanted > state->device.memory_bytes)
      fail_for_memory(runtime, site, mapping, rank, wanted);
    state->used_bytes += wanted;
    if (state->used_bytes > state->peak_bytes)
      state->peak_bytes = state->used_bytes;
  }
}

/* A lone rank's window is known at once, so its data need not wait in host memory. */
static void allocate_now(struct runtime *runtime, struct mapping *mapping) {
  struct layout *draft = layout_draft(mapping->layout);
  draft->parts[0].window = whole_window(draft);
  mapping_charge(runtime, &mapping->site, mapping, draft);
  command_begin(&runtime->command, COMMAND_MOVE, 0, 0);
  command_put(&runtime->command, mapping->number);
  command_put_move(&runtime->command, draft->parts[0].window, (struct range){0});
  runtime_send(runtime, 0, NULL, NULL);
  layout_release(&runtime->planner.layouts, mapping->layout);
  mapping->layout = layout_intern(&runtime->planner.layouts, draft);
}

struct mapping *mapping_create(struct runtime *runtime, const struct acc_site *site,
                               const struct acc_clause *clause, struct range host) {
  runtime_open(runtime, site);
  int rank_count = runtime->planner.rank_count;
  char description[DESCRIPTION_BYTES];
  subarray_describe(clause, description);
  struct mapping *mapping = table_insert(&runtime->table, host);
  mapping->base = mapping->latest_base = address_of(clause->base);
  mapping->made_by = mapping->named_by = runtime->table.directives;
  mapping->site = *site;
  mapping->description = duplicate_text(description);
  mapping->layout =
      layout_intern(&runtime->planner.layouts,
                    layout_draft_new(subarray_deal(clause, host, rank_count), rank_count));

  command_begin(&runtime->command, COMMAND_CREATE, 0, 0);
  command_put(&runtime->command, mapping->number);
  command_put(&runtime->command, mapping->layout->size);
  command_put_text(&runtime->command, description);
  for (int rank = rank_count - 1; rank >= 0; rank--)
    runtime_send(runtime, rank, NULL, NULL);
  if (rank_count == 1 && mapping->layout->size >= EAGER_BYTES)
    allocate_now(runtime, mapping);
  runtime_check(runtime);
  return mapping;
}

void mapping_destroy(struct runtime *runtime, struct mapping *mapping) {
  command_begin(&runtime->command, COMMAND_DESTROY, 0, 0);
  command_put(&runtime->command, mapping->number);
  for (int rank = mapping->layout->rank_count - 1; rank >= 0; rank--) {
    runtime_send(runtime, rank, NULL, NULL);
    runtime->ranks[rank].used_bytes -= window_bytes(mapping->layout->parts[rank].window);
  }
  layout_release(&runtime->planner.layouts, mapping->layout);
  table_remove(&runtime->table, mapping);
}

void mapping_fail_partly(struct runtime *runtime, const struct acc_site *site,
                         const char *description, const struct mapping *mapping,
                         const char *remedy) {
  report_error(site, "%s is only partly on the device", description);
  report_note(&mapping->site, "%s was %s here; widen that clause or %s", mapping->description,
              mapping->copied_in ? "copied in" : "created", remedy);
  runtime_abort(runtime);
}
