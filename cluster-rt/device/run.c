#include "device/run.h"

#include "device/copies.h"
#include "support/clock.h"
#include "support/memory.h"

#include <assert.h>
#include <string.h>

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

/* `rows` is null for a piece that may be anywhere in its windows. */
static void run_piece(struct device *device, struct dispatcher *dispatcher, const struct run *run,
                      const struct progress *share, const struct acc_bounds *bounds,
                      const int64_t *rows) {
  struct argument arguments[MAX_ARRAYS];
  struct call call = share->call;
  call.arguments = arguments;
  call.bounds = bounds;
  for (int64_t i = 0; i < run->program->array_count; i++) {
    struct placement at = share->placements[i];
    arguments[i] =
        at.slot < 0 ? (struct argument){NULL, at.offset, -1}
                    : (struct argument){run->stores[at.slot], at.offset, rows ? rows[at.slot] : -1};
  }
  dispatch(device, dispatcher, &call, share->done_count);
}

static void run_pieces(struct device *device, struct dispatcher *dispatcher, const struct run *run,
                       struct progress *share, int end) {
  for (; share->done_count < end; share->done_count++) {
    const struct acc_bounds *bounds =
        reader_bytes(&share->pieces, run->program->loop_count * sizeof *bounds);
    const int64_t *rows = reader_bytes(&share->pieces, run->slot_count * sizeof *rows);
    run_piece(device, dispatcher, run, share, bounds, rows);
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

static void prepare_chunks(struct exchange *exchange, struct dispatcher *dispatcher,
                           struct run *run) {
  run_moves(exchange->device, run);
  exchange_start(exchange, &run->plan, run->stores);
  exchange_finish(exchange);
  device_finish(exchange->device);
  dispatcher->chunks.count = 0;
}

static size_t total_bytes(const struct program *program) {
  return (ACC_RESULT_HEADER + program->reduction_count) * sizeof(uint64_t);
}

/* A chunk's results are collected only when the next is due, so that its feeding overlaps them. */
static void add_to_totals(struct device *device, struct dispatcher *dispatcher,
                          const struct call *call) {
  struct chunks *chunks = &dispatcher->chunks;
  chunks->totals = reserve(chunks->totals, &chunks->total_capacity, total_bytes(call->program), 1);
  dispatch_collect(device, dispatcher, call, 1, chunks->totals, chunks->count > 1);
}

static void note_chunk(struct device *device, struct chunks *chunks) {
  if (chunks->drainable.after)
    clReleaseEvent(chunks->drainable.after);
  chunks->drainable.after = chunks->latest;
  chunks->latest = device_mark(device);
  chunks->count++;
}

static void run_chunk(struct device *device, struct dispatcher *dispatcher, const struct run *run,
                      struct progress *share, const struct chunk_order *order) {
  struct acc_bounds bounds[ACC_MAX_LOOPS];
  size_t bytes = run->program->loop_count * sizeof *bounds;
  memcpy(bounds, reader_bytes(&share->pieces, bytes), bytes);
  bounds[order->loop] = order->bounds;
  if (order->has_results && dispatcher->chunks.count)
    add_to_totals(device, dispatcher, &share->call);
  if (order->phase == PHASE_TIMED_CHUNK)
    device_finish(device);
  int64_t since = nanoseconds();
  run_piece(device, dispatcher, run, share, bounds, NULL);
  note_chunk(device, &dispatcher->chunks);
  if (order->phase == PHASE_TIMED_CHUNK) {
    device_finish(device);
    *run->results = nanoseconds() - since;
  } else if (run->results) {
    add_to_totals(device, dispatcher, &share->call);
    memcpy(run->results, dispatcher->chunks.totals, total_bytes(run->program));
  }
}

static void run_whole(struct exchange *exchange, struct dispatcher *dispatcher, struct run run,
                      struct progress share) {
  struct device *device = exchange->device;
  share.call.is_whole = share.piece_count == 1 && !share.early_count;
  run_moves(device, &run);
  exchange_start(exchange, &run.plan, run.stores);
  run_pieces(device, dispatcher, &run, &share, share.early_count);
  exchange_finish(exchange);
  struct copies copies = copies_prepare(device, &run.plan, run.stores);
  run_pieces(device, dispatcher, &run, &share, share.piece_count);
  copies_merge(device, exchange->carry, copies);
  if (run.results && share.piece_count)
    dispatch_collect(device, dispatcher, &share.call, share.piece_count, run.results, false);
}

void run_plan(struct exchange *exchange, struct dispatcher *dispatcher, struct run run) {
  const struct chunk_order *order = reader_bytes(&run.operands, sizeof *order);
  struct progress share = read_share(&run);
  if (order->phase == PHASE_WHOLE)
    run_whole(exchange, dispatcher, run, share);
  else if (order->phase == PHASE_PREPARE)
    prepare_chunks(exchange, dispatcher, &run);
  else
    run_chunk(exchange->device, dispatcher, &run, &share, order);
}
