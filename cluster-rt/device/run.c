#include "device/run.h"

#include "device/copies.h"

#include <assert.h>

struct placement {
  int64_t slot, offset;
};

/* A share as it is being run. */
struct progress {
  struct call call;                   /* has no bounds and no arguments */
  const struct placement *placements; /* one an array */
  struct reader pieces;               /* those that are still to run */
  int piece_count, early_count, done_count;
};

static struct progress read_share(struct run *run) {
  const struct program *program = run->program;
  struct progress share = {.call.program = run->program};
  share.call.version =
      *(const struct version *)reader_bytes(&run->operands, sizeof(struct version));
  share.call.scalars = reader_bytes(&run->operands, program->scalar_count * sizeof(uint64_t));
  if (program->has_parts)
    share.call.sizes = reader_bytes(&run->operands, program->array_count * sizeof(int64_t));
  share.call.overlap = reader_word(&run->plan);
  share.call.ordered = reader_word(&run->plan);
  share.placements = reader_bytes(&run->plan, program->array_count * sizeof *share.placements);
  share.early_count = (int)reader_word(&run->plan);
  share.piece_count = (int)reader_word(&run->plan);
  assert(share.early_count <= share.piece_count && share.piece_count <= MAX_PIECES);
  share.pieces = run->plan;
  size_t piece_bytes =
      program->loop_count * sizeof(struct acc_bounds) + run->slot_count * sizeof(int64_t);
  reader_bytes(&run->plan, share.piece_count * piece_bytes);
  return share;
}

static void run_pieces(struct device *device, struct dispatcher *dispatcher, const struct run *run,
                       struct progress *share, int end) {
  for (; share->done_count < end; share->done_count++) {
    struct argument arguments[MAX_ARRAYS];
    struct call call = share->call;
    call.arguments = arguments;
    call.bounds = reader_bytes(&share->pieces, run->program->loop_count * sizeof *call.bounds);
    const int64_t *rows = reader_bytes(&share->pieces, run->slot_count * sizeof *rows);
    for (int64_t i = 0; i < run->program->array_count; i++) {
      struct placement at = share->placements[i];
      arguments[i] = at.slot < 0
                         ? (struct argument){NULL, at.offset, -1}
                         : (struct argument){run->stores[at.slot], at.offset, rows[at.slot]};
    }
    dispatch(device, dispatcher, &call, share->done_count);
  }
}

static void run_moves(struct device *device, struct run *run) {
  for (int64_t count = reader_word(&run->plan); count > 0; count--) {
    struct store *store = run->stores[reader_word(&run->plan)];
    int64_t since = journal_now(&device->journal);
    store_move(device, store, reader_move(&run->plan));
    journal_note(&device->journal, ACTIVITY_MOVE, since);
  }
}

void run_plan(struct exchange *exchange, struct dispatcher *dispatcher, struct run run) {
  struct device *device = exchange->device;
  struct progress share = read_share(&run);
  run_moves(device, &run);
  exchange_start(exchange, &run.plan, run.stores);
  run_pieces(device, dispatcher, &run, &share, share.early_count);
  exchange_finish(exchange);
  struct copies copies = copies_prepare(device, &run.plan, run.stores);
  run_pieces(device, dispatcher, &run, &share, share.piece_count);
  copies_merge(device, exchange->carry, copies);
  if (run.results && share.piece_count)
    dispatch_collect(device, dispatcher, &share.call, share.piece_count, run.results);
}
