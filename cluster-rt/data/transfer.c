#include "data/transfer.h"

#include "data/cargo.h"
#include "data/itinerary.h"
#include "data/mapping.h"
#include "data/observer.h"
#include "support/integers.h"
#include "support/memory.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

enum {
  SNAPSHOT_BYTES = 64 << 10, /* an upload up to this size is copied at once, and needs no wait */
  MIRROR_BYTES = 4096,
};

void shipment_add(struct runtime *runtime, struct shipment *shipment, struct block *block,
                  struct range offsets, int64_t host) {
  if (range_is_empty(offsets))
    return;
  if (shipment->block != block)
    shipment_send(runtime, shipment);
  shipment->block = block;
  segments_add(&shipment->segments, (struct segment){offsets, host});
}

static void drop_constants(struct segments *segments) {
  const struct ranges *constants = host_constants();
  size_t kept = 0;
  for (size_t i = 0; i < segments->count; i++)
    if (!ranges_contain(constants, segments->items[i].host))
      segments->items[kept++] = segments->items[i];
  segments->count = kept;
}

static struct range host_hull(const struct segments *segments) {
  struct range hull = {0};
  for (const struct segment *item = segments->items; item < segments->items + segments->count;
       item++)
    hull = range_hull(hull, bytes_at(item->host, range_bytes(item->offsets)));
  return hull;
}

/* Points the segments at a copy of their bytes, which it returns. */
static char *snapshot(struct segments *segments, int64_t bytes) {
  char *copy = allocate_raw(bytes), *next = copy;
  for (struct segment *item = segments->items; item < segments->items + segments->count; item++) {
    memcpy(next, pointer_to(item->host), range_bytes(item->offsets));
    item->host = address_of(next);
    next += range_bytes(item->offsets);
  }
  return copy;
}

static void start_mirror(struct block *block, struct range offsets) {
  free(block->mirror);
  block->mirror = allocate(range_bytes(offsets), 1);
  block->mirrored = offsets;
}

/* A structure's pointers are then known without ever asking the device. */
static void update_mirror(struct block *block, const struct segment *segment) {
  if (range_bytes(segment->offsets) == block->layout->size && block->layout->size <= MIRROR_BYTES)
    start_mirror(block, segment->offsets);
  if (range_covers(block->mirrored, segment->offsets))
    memcpy(block->mirror + (segment->offsets.start - block->mirrored.start),
           pointer_to(segment->host), range_bytes(segment->offsets));
  else
    block_forget_bytes(block, segment->offsets);
}

static struct traffic upload(struct runtime *runtime, struct shipment *shipment,
                             const struct ranges *offsets, struct ranges *sets) {
  struct block *block = shipment->block;
  struct segments *segments = &shipment->segments;
  char *copy = NULL;
  if (shipment->way == UPLOAD && ranges_bytes(offsets) <= SNAPSHOT_BYTES &&
      !runtime_will_write(runtime, host_hull(segments)))
    copy = snapshot(segments, ranges_bytes(offsets));
  else if (shipment->way == UPLOAD)
    runtime_borrow(runtime, (struct range){0});
  for (size_t i = 0; copy && i < segments->count; i++)
    update_mirror(block, &segments->items[i]);
  if (!copy)
    block_forget_bytes(block, ranges_hull(offsets));
  block->is_written |= !shipment->is_data;
  block_forget_values(block, ranges_hull(offsets));
  block_forget_rows(runtime, block, ranges_hull(offsets));
  itinerary_upload(block->number, offsets);
  block->layout = layout_scatter(&runtime->planner.layouts, block->layout, offsets, sets);
  struct traffic traffic =
      stream_all(runtime, shipment->way == UPLOAD ? COMMAND_WRITE : COMMAND_ZERO, block->number,
                 segments, sets);
  if (copy)
    runtime->link.then(free, copy);
  return traffic;
}

static struct traffic download(struct runtime *runtime, const struct shipment *shipment,
                               const struct ranges *offsets, struct ranges *sets) {
  runtime_borrow(runtime, host_hull(&shipment->segments));
  layout_sources(shipment->block->layout, offsets, 0, sets);
  return stream_all(runtime, COMMAND_READ, shipment->block->number, &shipment->segments, sets);
}

static void send_segments(struct runtime *runtime, struct shipment *shipment) {
  cargo_deliver(runtime, shipment->block);
  struct ranges offsets = segments_sort(&shipment->segments);
  assert(range_covers((struct range){0, shipment->block->layout->size}, ranges_hull(&offsets)));
  observe_shipment(shipment);
  struct ranges *sets = allocate(runtime->planner.rank_count, sizeof *sets);
  struct traffic traffic = shipment->way == DOWNLOAD ? download(runtime, shipment, &offsets, sets)
                                                     : upload(runtime, shipment, &offsets, sets);
  struct traffic *total = shipment->way == DOWNLOAD ? &runtime->from_device : &runtime->to_device;
  if (shipment->is_data) {
    total->bytes += traffic.bytes;
    total->transfers += traffic.transfers;
  }
  free(sets);
  ranges_free(&offsets);
}

void shipment_send(struct runtime *runtime, struct shipment *shipment) {
  if (shipment->way == DOWNLOAD && shipment->is_data)
    drop_constants(&shipment->segments);
  if (shipment->segments.count)
    send_segments(runtime, shipment);
  free(shipment->segments.items);
  shipment->segments = (struct segments){0};
  shipment->block = NULL;
}

void transfer(struct runtime *runtime, enum way way, bool is_data, int64_t mapped, void *host,
              int64_t bytes) {
  struct shipment shipment = {.way = way, .is_data = is_data};
  FOR_EACH_MAPPING(mapping, &runtime->table, bytes_at(mapped, bytes)) {
    struct range own = range_intersection(mapping->host, bytes_at(mapped, bytes));
    shipment_add(runtime, &shipment, mapping->block,
                 bytes_at(mapping_offset(mapping, own.start), range_bytes(own)),
                 address_of(host) + (own.start - mapped));
  }
  shipment_send(runtime, &shipment);
}

const char *transfer_peek(struct runtime *runtime, struct block *block, struct range offsets) {
  /* An upload replaces the mirror, so it must not happen while the mirror is being filled. */
  cargo_deliver(runtime, block);
  if (!range_covers(block->mirrored, offsets)) {
    start_mirror(block,
                 (struct range){offsets.start / MIRROR_BYTES * MIRROR_BYTES,
                                smaller(round_up(offsets.end, MIRROR_BYTES), block->layout->size)});
    struct shipment shipment = {.way = DOWNLOAD};
    shipment_add(runtime, &shipment, block, block->mirrored, address_of(block->mirror));
    shipment_send(runtime, &shipment);
    runtime_settle(runtime);
  }
  return block->mirror + (offsets.start - block->mirrored.start);
}

static uint64_t block_value(struct runtime *runtime, struct block *block, struct range offsets) {
  if (!block->known)
    block->known = allocate(KNOWN_VALUES, sizeof *block->known);
  for (const struct known_value *known = block->known; known < block->known + KNOWN_VALUES; known++)
    if (known->offsets.start == offsets.start && known->offsets.end == offsets.end)
      return known->value;
  uint64_t value = 0;
  memcpy(&value, transfer_peek(runtime, block, offsets), range_bytes(offsets));
  block->known[block->known_count++ % KNOWN_VALUES] = (struct known_value){offsets, value};
  return value;
}

uint64_t transfer_value(struct runtime *runtime, const struct acc_site *site, int64_t address,
                        int64_t bytes) {
  assert(0 < bytes && bytes <= (int64_t)sizeof(uint64_t));
  observe_value(bytes_at(address, bytes));
  const struct mapping *mapping = table_find(&runtime->table, bytes_at(address, bytes));
  if (mapping && !range_covers(mapping->host, bytes_at(address, bytes)))
    mapping_fail_partly(runtime, site, "a value that this directive reads", mapping, "remove it");
  if (mapping)
    return block_value(runtime, mapping->block, bytes_at(mapping_offset(mapping, address), bytes));
  if (runtime_will_write(runtime, bytes_at(address, bytes)))
    runtime_settle(runtime);
  uint64_t value = 0;
  memcpy(&value, pointer_to(address), bytes);
  return value;
}
