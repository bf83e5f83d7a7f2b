#include "data/attach.h"

#include "support/integers.h"

#include <string.h>

static struct range pointer_bytes(int64_t start) { return bytes_at(start, sizeof(void *)); }

static const struct mapping *holder_of(const struct runtime *runtime, int64_t pointer) {
  const struct mapping *mapping = table_find(&runtime->table, pointer_bytes(pointer));
  return mapping && mapping_is_on_host(mapping) &&
                 range_covers(mapping->host, pointer_bytes(pointer))
             ? mapping
             : NULL;
}

static void copy_pointer(struct runtime *runtime, struct shipment *uploads,
                         const struct mapping *holder, int64_t pointer) {
  struct block *block = holder->block;
  struct range offsets = pointer_bytes(mapping_offset(holder, pointer));
  bool is_there =
      range_covers(block->mirrored, offsets) &&
      memcmp(transfer_peek(runtime, block, offsets), pointer_to(pointer), sizeof(void *)) == 0;
  if (!is_there)
    shipment_add(runtime, uploads, block, offsets, pointer);
}

bool attach_pointer(struct runtime *runtime, struct shipment *uploads, int64_t pointer,
                    int64_t inside) {
  const struct mapping *holder = holder_of(runtime, pointer);
  if (!holder)
    return false;
  int64_t offset = mapping_offset(holder, pointer), value = host_pointer_at(pointer);
  struct attachment *attachment = block_attachment(holder->block, offset);
  if (!attachment->count || attachment->value != value) {
    *attachment = (struct attachment){offset, 0, value, inside};
    copy_pointer(runtime, uploads, holder, pointer);
  }
  attachment->count++;
  attachment->inside = inside ? inside : attachment->inside;
  return true;
}

void detach_pointer(struct runtime *runtime, struct shipment *uploads, int64_t pointer,
                    bool finalize) {
  const struct mapping *holder = holder_of(runtime, pointer);
  struct attachment *attachment =
      holder ? block_find_attached(holder->block, mapping_offset(holder, pointer)) : NULL;
  if (!attachment)
    return;
  attachment->count = finalize ? 0 : attachment->count - 1;
  if (!attachment->count && uploads)
    copy_pointer(runtime, uploads, holder, pointer);
}

/* A program that swaps two attached pointers and updates their structure means the swap. */
static bool travels(const struct runtime *runtime, enum way way, struct attachment *attachment,
                    int64_t pointer) {
  if (!attachment->count)
    return true;
  if (way != UPLOAD)
    return false;
  int64_t value = host_pointer_at(pointer);
  if (value != attachment->value && table_find(&runtime->table, bytes_at(value, 1)))
    attachment->value = attachment->inside = value;
  return value == attachment->value;
}

void ship_around_pointers(struct runtime *runtime, struct shipment *shipment,
                          const struct mapping *mapping, struct range host) {
  struct block *block = mapping->block;
  host = range_intersection(host, mapping->host);
  struct range rest = bytes_at(mapping_offset(mapping, host.start), range_bytes(host));
  int64_t origin = host.start - rest.start;
  for (size_t i = block_seek_attachment(block, rest.start);
       i < block->attachment_count && block->attachments[i].offset < rest.end; i++) {
    int64_t offset = block->attachments[i].offset;
    if (travels(runtime, shipment->way, &block->attachments[i], origin + offset))
      continue;
    shipment_add(runtime, shipment, block, (struct range){rest.start, offset}, origin + rest.start);
    rest.start = pointer_bytes(offset).end;
  }
  shipment_add(runtime, shipment, block, rest, origin + rest.start);
}
