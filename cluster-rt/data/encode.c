#include "data/encode.h"

#include "support/integers.h"
#include "support/memory.h"

#include <stdlib.h>

static struct acc_tile tile_along(struct acc_tile tile, int64_t axes) {
  return (struct acc_tile){axes & ACC_TILE_ALONG_X ? tile.x : 1,
                           axes & ACC_TILE_ALONG_Y ? tile.y : 1};
}

static void put_specialties(struct command *command, struct acc_specialties specialties,
                            struct acc_tile tile) {
  if (tile.x) {
    specialties.gpu_tile = tile_along(tile, specialties.tile_axes);
    specialties.cpu_tile = tile_along((struct acc_tile){smaller(tile.x, ACC_MAX_LANES), tile.y},
                                      specialties.lane_axes);
    specialties.teams = ACC_NO_TEAMS;
  }
  command_put_bytes(command, &specialties, sizeof specialties);
  command_put(command, tile.x != 0);
}

void encode_kernel(struct command *command, const struct kernel_record *record,
                   struct acc_tile tile) {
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
  put_specialties(command, kernel->specialties, tile);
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

static const struct transfer *transfer_at(const struct plan *plan, size_t position) {
  return &plan->transfers[plan->index.numbers[position]];
}

/* A rank packs a parcel itself unless its first transfer of that parcel brings it in. Writes each
 * parcel's number for this rank, plus one. */
static void put_parcels(struct command *command, const struct plan *plan, int rank,
                        int64_t *numbers) {
  size_t count = begin_count(command);
  for (size_t i = plan->index.starts[rank]; i < plan->index.starts[rank + 1]; i++) {
    const struct transfer *transfer = transfer_at(plan, i);
    if (numbers[transfer->parcel])
      continue;
    command_put(command, transfer->slot);
    command_put(command, transfer->from == rank);
    command_put_ranges(command, &transfer->bytes);
    numbers[transfer->parcel] = ++command->words[count];
  }
}

static void put_transfers(struct command *command, const struct plan *plan, int rank) {
  int64_t *numbers = allocate(plan->parcel_count, sizeof *numbers);
  command_put(command, plan->manner);
  command_put(command, plan->transfer_count ? plan->transfers[0].from : 0);
  put_parcels(command, plan, rank, numbers);
  command_put(command, (int64_t)(plan->index.starts[rank + 1] - plan->index.starts[rank]));
  for (size_t i = plan->index.starts[rank]; i < plan->index.starts[rank + 1]; i++) {
    const struct transfer *transfer = transfer_at(plan, i);
    bool outgoing = transfer->from == rank;
    struct hop hop = {numbers[transfer->parcel] - 1, outgoing ? transfer->to : transfer->from,
                      outgoing};
    command_put_bytes(command, &hop, sizeof hop);
  }
  free(numbers);
}

/* `rows` is null for a piece that may be anywhere in its windows. */
static void put_piece(struct command *command, const struct launch *launch, int loop,
                      struct share piece, const int64_t *rows) {
  struct acc_bounds bounds[ACC_MAX_LOOPS];
  share_bounds(launch, loop, piece, bounds);
  command_put_bytes(command, bounds, launch->kernel->loop_count * sizeof *bounds);
  for (int slot = 0; slot < launch->slot_count; slot++)
    command_put(command, rows ? rows[slot] : -1);
}

static void put_pieces(struct command *command, const struct launch *launch,
                       const struct plan *plan, int rank) {
  struct share share = plan->shares[rank], interior = plan->interiors[rank];
  struct share bulk = interior.count ? interior : share;
  int64_t bulk_end = bulk.first + bulk.count;
  const struct share pieces[MAX_PIECES] = {bulk,
                                           {share.first, bulk.first - share.first},
                                           {bulk_end, share.first + share.count - bulk_end}};
  command_put(command, interior.count > 0);
  size_t count = begin_count(command);
  for (int i = 0; i < MAX_PIECES; i++)
    if (pieces[i].count) {
      put_piece(command, launch, plan->loop, pieces[i], i ? NULL : plan_window_rows(plan, rank));
      command->words[count]++;
    }
}

static void put_merge_tree(struct command *command, const struct contest *contest, int place) {
  command_put(command, contest_parent(contest, place));
  size_t count = begin_count(command);
  for (int step = 1; !(place & step) && place + step < contest->rank_count; step *= 2) {
    command_put(command, contest->ranks[place + step]);
    command->words[count]++;
  }
}

static void put_merge(struct command *command, const struct merge *merge, int place) {
  bool is_blank = merge->blend.kind == BLEND_REDUCE && place;
  command_put(command, merge->slot);
  command_put_bytes(command, &merge->blend, sizeof merge->blend);
  command_put_ranges(command, &merge->contest.bytes);
  command_put_ranges(command, is_blank                             ? &merge->contest.bytes
                              : merge->blend.kind == BLEND_CHANGES ? &merge->undefined
                                                                   : &(struct ranges){0});
  put_merge_tree(command, &merge->contest, place);
}

static void put_merges(struct command *command, const struct plan *plan, int rank) {
  size_t count = begin_count(command);
  for (size_t i = 0; i < plan->merges.count; i++) {
    const struct merge *merge = &plan->merges.items[i];
    for (int place = 0; place < merge->contest.rank_count; place++)
      if (merge->contest.ranks[place] == rank) {
        put_merge(command, merge, place);
        command->words[count]++;
      }
  }
}

void encode_plan(struct command *command, const struct kernel_record *record,
                 const struct launch *launch, bool overlap, struct planned planned, int rank) {
  command_begin(command, COMMAND_PLAN, 0, 0);
  command_put(command, planned.number);
  command_put(command, record->number);
  command_put(command, overlap);
  /* One work-item is all that a kernel with no parallel loop can use. */
  command_put(command,
              planned.plan->ordering.ordered | !!(launch->kernel->loops[0].flags & ACC_SERIAL));
  for (int64_t i = 0; i < launch->kernel->array_count; i++) {
    command_put(command, launch->bindings[i].slot);
    command_put(command, launch->bindings[i].offset);
  }
  put_pieces(command, launch, planned.plan, rank);
  put_moves(command, planned.plan, rank);
  put_transfers(command, planned.plan, rank);
  put_merges(command, planned.plan, rank);
}

void encode_run(struct command *command, const struct run_order *order, struct chunk_order chunk,
                int64_t reply_bytes) {
  const struct launch *launch = order->launch;
  const struct bound_arrays *bound = order->bound;
  command_begin(command, COMMAND_RUN, 0, reply_bytes);
  command_put(command, order->plan_number);
  command_put(command, bound->slot_count);
  for (int slot = 0; slot < bound->slot_count; slot++)
    command_put(command, bound->slots[slot].block->number);
  command_put_bytes(command, &chunk, sizeof chunk);
  command_put_bytes(command, &order->version, sizeof order->version);
  command_put_bytes(command, launch->scalars,
                    launch->kernel->scalar_count * sizeof *launch->scalars);
  for (int64_t i = 0; i < launch->kernel->array_count; i++)
    if (launch->kernel->arrays[i].flags & PART_FLAGS) {
      command_put_bytes(command, bound->sizes, launch->kernel->array_count * sizeof *bound->sizes);
      return;
    }
}
