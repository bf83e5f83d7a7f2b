#include "data/stream.h"

#include "support/integers.h"
#include "support/memory.h"

#include <stdlib.h>
#include <string.h>

/* The most in one command, which bounds the memory that packing and receiving take. */
enum { CHUNK_BYTES = 32 << 20 };

enum { FEWEST_FOR_A_TREE = 4 };

void segments_add(struct segments *segments, struct segment segment) {
  struct segment *last = segments->count ? &segments->items[segments->count - 1] : NULL;
  if (last && last->offsets.end == segment.offsets.start &&
      last->host + range_bytes(last->offsets) == segment.host) {
    last->offsets.end = segment.offsets.end;
    return;
  }
  segments->items =
      reserve(segments->items, &segments->capacity, segments->count + 1, sizeof *segments->items);
  segments->items[segments->count++] = segment;
}

static int compare_offsets(const void *left, const void *right) {
  const struct segment *a = left, *b = right;
  return (a->offsets.start > b->offsets.start) - (a->offsets.start < b->offsets.start);
}

struct ranges segments_sort(struct segments *segments) {
  qsort(segments->items, segments->count, sizeof *segments->items, compare_offsets);
  struct ranges offsets = {0};
  size_t kept = 0;
  for (size_t i = 0; i < segments->count; i++) {
    struct segment segment = segments->items[i];
    int64_t repeated = larger(0, ranges_hull(&offsets).end - segment.offsets.start);
    segment.offsets.start += repeated;
    segment.host += repeated;
    if (!range_is_empty(segment.offsets))
      segments->items[kept++] = segment;
    ranges_append(&offsets, segment.offsets);
  }
  segments->count = kept;
  return offsets;
}

/* One rank's side of a transfer. */
struct stream {
  struct ranges rest;            /* offsets in the block */
  size_t next;                   /* the first of `rest` that is left */
  const struct segment *segment; /* none before this one holds any of those */
};

/* One command's bytes. The link's thread packs or unpacks them when their turn comes. */
struct chunk {
  enum way way;
  struct segments pieces; /* their offsets are in `packed` */
  char *packed;           /* null for one piece, which travels from where it is */
};

static void copy_pieces(const struct chunk *chunk) {
  for (size_t i = 0; chunk->packed && i < chunk->pieces.count; i++) {
    struct segment piece = chunk->pieces.items[i];
    if (chunk->way == UPLOAD)
      memcpy(chunk->packed + piece.offsets.start, pointer_to(piece.host),
             range_bytes(piece.offsets));
    else
      memcpy(pointer_to(piece.host), chunk->packed + piece.offsets.start,
             range_bytes(piece.offsets));
  }
}

/* All ranks move a chunk at the same time. */
struct round {
  int count;
  struct chunk chunks[];
};

static void pack_round(void *context) {
  const struct round *round = context;
  for (int rank = 0; rank < round->count; rank++)
    copy_pieces(&round->chunks[rank]);
}

static void end_round(void *context) {
  struct round *round = context;
  for (struct chunk *chunk = round->chunks; chunk < round->chunks + round->count; chunk++) {
    if (chunk->way == DOWNLOAD)
      copy_pieces(chunk);
    free(chunk->packed);
    free(chunk->pieces.items);
  }
  free(round);
}

/* The caller owns the offsets that it returns. */
static struct ranges take_chunk(struct stream *stream, struct chunk *chunk) {
  struct ranges offsets = {0};
  int64_t bytes = 0;
  while (stream->next < stream->rest.count && bytes < CHUNK_BYTES) {
    struct range *rest = &stream->rest.items[stream->next];
    while (stream->segment->offsets.end <= rest->start)
      stream->segment++;
    int64_t taken = smaller(smaller(rest->end, stream->segment->offsets.end) - rest->start,
                            CHUNK_BYTES - bytes);
    int64_t host = stream->segment->host + (rest->start - stream->segment->offsets.start);
    ranges_append(&offsets, bytes_at(rest->start, taken));
    segments_add(&chunk->pieces, (struct segment){bytes_at(bytes, taken), host});
    bytes += taken;
    rest->start += taken;
    stream->next += range_is_empty(*rest);
  }
  if (chunk->pieces.count > 1 && chunk->way != ZERO_FILL)
    chunk->packed = allocate_raw(bytes);
  return offsets;
}

static char *data_of(const struct chunk *chunk) {
  return chunk->packed ? chunk->packed : pointer_to(chunk->pieces.items[0].host);
}

/* A binomial tree: in round k, each of the first 2^k ranks sends to the one 2^k after it. */
static void relay_chunk(struct runtime *runtime, int rank, int64_t block_number,
                        const struct chunk *chunk, const struct ranges *offsets) {
  struct command *command = &runtime->command;
  int step = 1;
  while (step <= rank)
    step *= 2;
  command_begin(command, COMMAND_RELAY, rank ? 0 : ranges_bytes(offsets), 0);
  command_put(command, block_number);
  command_put_ranges(command, offsets);
  command_put(command, rank ? rank - step / 2 : -1);
  size_t count = command->count;
  for (command_put(command, 0); rank + step < runtime->planner.rank_count; step *= 2) {
    command_put(command, rank + step);
    command->words[count]++;
  }
  runtime_send(runtime, rank, data_of(chunk), NULL);
}

static void send_chunk(struct runtime *runtime, enum command_kind kind, int rank,
                       int64_t block_number, const struct chunk *chunk,
                       const struct ranges *offsets) {
  int64_t bytes = ranges_bytes(offsets);
  char *data = data_of(chunk);
  command_begin(&runtime->command, kind, chunk->way == UPLOAD ? bytes : 0,
                chunk->way == DOWNLOAD ? bytes : 0);
  command_put(&runtime->command, block_number);
  command_put_ranges(&runtime->command, offsets);
  runtime_send(runtime, rank, data, data);
}

static enum way way_of(enum command_kind kind) {
  return kind == COMMAND_ZERO                            ? ZERO_FILL
         : kind == COMMAND_WRITE || kind == COMMAND_FEED ? UPLOAD
                                                         : DOWNLOAD;
}

/* Returns whether anything is left. With `relays`, all ranks get rank 0's stream. */
static bool send_round(struct runtime *runtime, enum command_kind kind, int64_t block_number,
                       struct stream *streams, bool relays) {
  int rank_count = runtime->planner.rank_count;
  struct round *round = allocate(1, sizeof *round + rank_count * sizeof *round->chunks);
  struct ranges *offsets = allocate(rank_count, sizeof *offsets);
  bool packs = false, is_left = false;
  round->count = rank_count;
  for (int rank = 0; rank < (relays ? 1 : rank_count); rank++) {
    round->chunks[rank].way = way_of(kind);
    offsets[rank] = take_chunk(&streams[rank], &round->chunks[rank]);
    packs |= way_of(kind) == UPLOAD && round->chunks[rank].packed;
    is_left |= streams[rank].next < streams[rank].rest.count;
  }
  if (packs)
    runtime->link.then(pack_round, round);
  for (int rank = rank_count - 1; rank >= 0; rank--) {
    if (relays)
      relay_chunk(runtime, rank, block_number, round->chunks, offsets);
    else if (round->chunks[rank].pieces.count)
      send_chunk(runtime, kind, rank, block_number, &round->chunks[rank], &offsets[rank]);
    ranges_free(&offsets[rank]);
  }
  runtime->link.then(end_round, round);
  free(offsets);
  return is_left;
}

struct traffic stream_all(struct runtime *runtime, enum command_kind kind, int64_t block_number,
                          const struct segments *segments, struct ranges *sets) {
  int rank_count = runtime->planner.rank_count;
  struct traffic traffic = {0};
  bool relays = way_of(kind) == UPLOAD && rank_count >= FEWEST_FOR_A_TREE;
  struct stream *streams = allocate(rank_count, sizeof *streams);
  for (int rank = 0; rank < rank_count; rank++) {
    streams[rank] = (struct stream){sets[rank], 0, segments->items};
    traffic.bytes += ranges_bytes(&sets[rank]);
    traffic.transfers += sets[rank].count > 0;
    relays = relays && ranges_equal(&sets[rank], &sets[0]);
  }
  for (bool is_left = traffic.bytes; is_left;)
    is_left = send_round(runtime, kind, block_number, streams, relays);
  for (int rank = 0; rank < rank_count; rank++)
    ranges_free(&sets[rank]);
  free(streams);
  return traffic;
}
