#include "data/transfer.h"

#include "data/mapping.h"
#include "data/subarray.h"
#include "support/integers.h"
#include "support/memory.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

/* The most in one command, which bounds the memory that packing and receiving take. */
enum { CHUNK_BYTES = 32 << 20 };

/* One rank's side of a transfer. */
struct stream {
  struct ranges rest;  /* offsets in the mapping */
  size_t next;         /* the first of `rest` that is left */
  struct ranges chunk; /* under way */
  char *packed;        /* null if the chunk is one range, which travels from where it is */
};

/* The host's side: offset x of the mapping is at `origin + x`. */
struct job {
  const struct mapping *mapping;
  int64_t origin;
  bool to_device;
};

static char *host_at(const struct job *job, int64_t offset) {
  return (char *)(intptr_t)(job->origin + offset);
}

/* Returns the chunk's bytes. */
static int64_t take_chunk(struct stream *stream) {
  int64_t bytes = 0;
  stream->chunk.count = 0;
  while (stream->next < stream->rest.count && bytes < CHUNK_BYTES) {
    struct range *piece = &stream->rest.items[stream->next];
    int64_t taken = smaller(piece->end - piece->start, CHUNK_BYTES - bytes);
    ranges_append(&stream->chunk, (struct range){piece->start, piece->start + taken});
    bytes += taken;
    piece->start += taken;
    stream->next += range_is_empty(*piece);
  }
  return bytes;
}

static void pack_or_unpack(const struct job *job, const struct stream *stream) {
  char *packed = stream->packed;
  for (size_t i = 0; i < stream->chunk.count; i++) {
    struct range piece = stream->chunk.items[i];
    if (job->to_device)
      memcpy(packed, host_at(job, piece.start), piece.end - piece.start);
    else
      memcpy(host_at(job, piece.start), packed, piece.end - piece.start);
    packed += piece.end - piece.start;
  }
}

/* Returns whether anything was left to send. */
static bool start_chunk(struct runtime *runtime, const struct job *job, int rank,
                        struct stream *stream) {
  int64_t bytes = take_chunk(stream);
  if (!bytes)
    return false;
  stream->packed = stream->chunk.count > 1 ? allocate_raw(bytes) : NULL;
  char *data = stream->packed ? stream->packed : host_at(job, stream->chunk.items[0].start);
  if (stream->packed && job->to_device)
    pack_or_unpack(job, stream);
  command_begin(&runtime->command, job->to_device ? COMMAND_WRITE : COMMAND_READ,
                job->to_device ? bytes : 0, job->to_device ? 0 : bytes);
  command_put(&runtime->command, job->mapping->number);
  command_put_ranges(&runtime->command, &stream->chunk);
  runtime_send(runtime, rank, data, data);
  return true;
}

static void end_chunk(const struct job *job, struct stream *stream) {
  if (stream->packed && !job->to_device)
    pack_or_unpack(job, stream);
  free(stream->packed);
  stream->packed = NULL;
}

/* All ranks move a chunk at the same time. */
static void run_streams(struct runtime *runtime, const struct job *job, struct stream *streams) {
  int rank_count = runtime->planner.rank_count;
  for (;;) {
    bool started = false;
    for (int rank = rank_count - 1; rank >= 0; rank--)
      started |= start_chunk(runtime, job, rank, &streams[rank]);
    if (!started)
      return;
    runtime_wait(runtime);
    for (int rank = 0; rank < rank_count; rank++)
      end_chunk(job, &streams[rank]);
  }
}

/* Consumes `sets`, which has one set a rank. */
static struct traffic run_job(struct runtime *runtime, const struct job *job, struct ranges *sets) {
  int rank_count = runtime->planner.rank_count;
  struct traffic traffic = {0};
  struct stream *streams = allocate(rank_count, sizeof *streams);
  for (int rank = 0; rank < rank_count; rank++) {
    streams[rank].rest = sets[rank];
    traffic.bytes += ranges_bytes(&sets[rank]);
    traffic.transfers += sets[rank].count > 0;
  }
  run_streams(runtime, job, streams);
  for (int rank = 0; rank < rank_count; rank++) {
    ranges_free(&streams[rank].rest);
    ranges_free(&streams[rank].chunk);
  }
  free(streams);
  free(sets);
  return traffic;
}

static struct ranges offsets_of(const struct mapping *mapping, struct box host) {
  assert(range_covers(mapping->host, box_hull(&host)));
  bool exact = true;
  host.start -= mapping->host.start;
  return box_ranges(host, (struct range){0, mapping->layout->size}, INT64_MAX, &exact);
}

static struct traffic scatter(struct runtime *runtime, struct mapping *mapping,
                              const struct box *host, int64_t origin) {
  struct ranges offsets = offsets_of(mapping, *host);
  struct ranges *targets = allocate(runtime->planner.rank_count, sizeof *targets);
  mapping->layout = layout_scatter(&runtime->planner.layouts, mapping->layout, &offsets, targets);
  ranges_free(&offsets);
  return run_job(runtime, &(struct job){mapping, origin, true}, targets);
}

static struct traffic gather(struct runtime *runtime, const struct mapping *mapping,
                             const struct box *host, int64_t origin) {
  struct ranges offsets = offsets_of(mapping, *host);
  struct ranges *sources = allocate(runtime->planner.rank_count, sizeof *sources);
  layout_sources(mapping->layout, &offsets, 0, sources);
  ranges_free(&offsets);
  return run_job(runtime, &(struct job){mapping, origin, false}, sources);
}

static void count(struct traffic *total, struct traffic traffic) {
  total->bytes += traffic.bytes;
  total->transfers += traffic.transfers;
}

void transfer_to_device(struct runtime *runtime, struct mapping *mapping, const struct box *host) {
  count(&runtime->to_device, scatter(runtime, mapping, host, mapping->host.start));
}

void transfer_from_device(struct runtime *runtime, const struct mapping *mapping,
                          const struct box *host) {
  count(&runtime->from_device, gather(runtime, mapping, host, mapping->host.start));
}

/* The origin that puts the scalar's place in the mapping at `word`. */
static int64_t origin_for(const struct mapping *mapping, const struct box *scalar,
                          const uint64_t *word) {
  return address_of(word) - (scalar->start - mapping->host.start);
}

uint64_t scalar_load(struct runtime *runtime, const struct acc_site *site, const char *name,
                     const void *host, int64_t bytes) {
  assert(0 < bytes && bytes <= (int64_t)sizeof(uint64_t));
  struct box box = {.start = address_of(host), .bytes = bytes};
  uint64_t value = 0;
  const struct mapping *mapping = table_find(&runtime->table, box_hull(&box));
  if (!mapping) {
    memcpy(&value, host, bytes);
    return value;
  }
  if (!range_covers(mapping->host, box_hull(&box))) {
    char description[DESCRIPTION_BYTES] = "a value that this directive reads";
    if (name)
      snprintf(description, sizeof description, "'%s'", name);
    mapping_fail_partly(runtime, site, description, mapping, "remove it");
  }
  gather(runtime, mapping, &box, origin_for(mapping, &box, &value));
  return value;
}

void scalar_store(struct runtime *runtime, void *host, int64_t bytes, uint64_t value) {
  struct box box = {.start = address_of(host), .bytes = bytes};
  struct mapping *mapping = table_find(&runtime->table, box_hull(&box));
  if (mapping)
    scatter(runtime, mapping, &box, origin_for(mapping, &box, &value));
  else
    memcpy(host, &value, bytes);
}
