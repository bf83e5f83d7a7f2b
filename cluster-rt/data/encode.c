#include "data/encode.h"

void encode_kernel(struct command *command, const struct kernel_record *record) {
  const struct acc_kernel *kernel = record->memo.kernel;
  char place[PLACE_BYTES];
  write_place(place, &kernel->site);
  command_begin(command, COMMAND_KERNEL, 0, 0);
  command_put(command, record->number);
  command_put_text(command, place);
  command_put_text(command, kernel->source);
  command_put_text(command,
                   kernel->source_for_overlap ? kernel->source_for_overlap : kernel->source);
  command_put(command, kernel->private_bytes);
  command_put(command, kernel->array_count);
  command_put(command, kernel->scalar_count);
  command_put(command, kernel->loop_count);
  for (int64_t i = 0; i < kernel->loop_count; i++)
    command_put(command, kernel->loops[i].axis);
  command_put(command, kernel->reduction_count);
  for (int64_t i = 0; i < kernel->reduction_count; i++) {
    command_put(command, kernel->reductions[i].reducer);
    command_put(command, kernel->reductions[i].type);
  }
  for (int64_t i = 0; i < kernel->array_count; i++) {
    command_put(command, kernel->arrays[i].flags);
    command_put(command, kernel->arrays[i].reducer);
    command_put(command, kernel->arrays[i].type);
  }
}

/* Leaves a word for a count that is known only later. Returns its index. */
static size_t begin_count(struct command *command) {
  command_put(command, 0);
  return command->count - 1;
}

static void put_moves(struct command *command, const struct plan *plan, int rank) {
  size_t count = begin_count(command);
  for (int slot = 0; slot < plan->slot_count; slot++) {
    const struct part *before = &plan->before[slot]->parts[rank];
    struct window window = plan->after[slot]->parts[rank].window;
    if (window_equal(before->window, window))
      continue;
    command_put(command, slot);
    command_put_move(command, window, ranges_hull(&before->held));
    command->words[count]++;
  }
}

static void put_transfers(struct command *command, const struct plan *plan, int rank) {
  size_t count = begin_count(command);
  for (size_t i = 0; i < plan->transfer_count; i++) {
    const struct transfer *transfer = &plan->transfers[i];
    if (transfer->from != rank && transfer->to != rank)
      continue;
    command_put(command, transfer->slot);
    command_put(command, transfer->from == rank ? transfer->to : transfer->from);
    command_put(command, transfer->from == rank);
    command_put_ranges(command, &transfer->bytes);
    command->words[count]++;
  }
}

void encode_plan(struct command *command, const struct kernel_record *record,
                 const struct launch *launch, bool overlap, struct planned planned, int rank) {
  struct acc_bounds bounds[ACC_MAX_LOOPS];
  share_bounds(launch, planned.plan->loop, planned.plan->shares[rank], bounds);
  command_begin(command, COMMAND_PLAN, 0, 0);
  command_put(command, planned.number);
  command_put(command, record->number);
  command_put(command, overlap);
  /* One work-item is all that a kernel with no parallel loop can use. */
  command_put(command,
              planned.plan->ordering.ordered | !!(launch->kernel->loops[0].flags & ACC_SERIAL));
  command_put_bytes(command, bounds, launch->kernel->loop_count * sizeof *bounds);
  for (int64_t i = 0; i < launch->kernel->array_count; i++) {
    command_put(command, launch->bindings[i].slot);
    command_put(command, launch->bindings[i].offset);
  }
  put_moves(command, planned.plan, rank);
  put_transfers(command, planned.plan, rank);
}

void encode_run(struct command *command, const struct launch *launch,
                const struct bound_arrays *bound, int plan_number, int64_t reply_bytes) {
  command_begin(command, COMMAND_RUN, 0, reply_bytes);
  command_put(command, plan_number);
  command_put(command, bound->slot_count);
  for (int slot = 0; slot < bound->slot_count; slot++)
    command_put(command, bound->slots[slot].block->number);
  command_put_bytes(command, launch->scalars,
                    launch->kernel->scalar_count * sizeof *launch->scalars);
  for (int64_t i = 0; i < launch->kernel->array_count; i++)
    if (launch->kernel->arrays[i].flags & PART_FLAGS) {
      command_put_bytes(command, bound->sizes, launch->kernel->array_count * sizeof *bound->sizes);
      return;
    }
}
