#include "pieces.h"

#include "executor.h"
#include "objects.h"
#include "support/memory.h"
#include "uses.h"

#include <stdlib.h>

static struct pieces **known; /* by block */
static size_t known_capacity;
static int64_t changes = 1;

void pieces_forget(void) { changes++; }

static void add_mapping(struct pieces *pieces, const struct mapping *mapping) {
  if (mapping->kind == MAPPING_ALLOCATED)
    uses_adopt(mapping->host);
  FOR_EACH_OBJECT (object, mapping->host) {
    struct range part = object_part(object, mapping->host);
    pieces->items =
        reserve(pieces->items, &pieces->capacity, pieces->count + 1, sizeof *pieces->items);
    pieces->items[pieces->count++] =
        (struct piece){pieces->low + mapping_offset(mapping, object->host.start + part.start),
                       range_bytes(part), object, part.start};
  }
}

static void add_mappings(struct pieces *pieces, const struct table *table,
                         const struct block *block, bool on_host) {
  for (size_t i = 0; i < table->count; i++) {
    const struct mapping *mapping = table_at(table, i);
    if (mapping->block == block &&
        (on_host ? mapping_is_on_host(mapping) : mapping->kind == MAPPING_ALLOCATED))
      add_mapping(pieces, mapping);
  }
}

static int compare_pieces(const void *left, const void *right) {
  const struct piece *a = left, *b = right;
  return (a->low > b->low) - (a->low < b->low);
}

static void list_pieces(struct pieces *pieces, const struct table *table,
                        const struct block *block) {
  pieces->count = 0;
  add_mappings(pieces, table, block, true);
  if (!pieces->count)
    add_mappings(pieces, table, block, false);
  if (pieces->count)
    qsort(pieces->items, pieces->count, sizeof *pieces->items, compare_pieces);
}

const struct pieces *pieces_of(const struct runtime *runtime, const struct block *block) {
  known = reserve(known, &known_capacity, block->number + 1, sizeof *known);
  if (!known[block->number])
    known[block->number] = allocate(1, sizeof **known);
  struct pieces *pieces = known[block->number];
  int64_t version = changes + objects_tracked_endings() + (int64_t)runtime->table.row_changes;
  const char *low = executor_memory(block);
  pieces->bytes = block->layout->size;
  if (pieces->version != version || pieces->low != low) {
    pieces->version = version;
    pieces->low = low;
    list_pieces(pieces, &runtime->table, block);
  }
  return pieces;
}

static int compare_with_piece(const void *address, const void *item) {
  const struct piece *piece = item;
  if ((const char *)address < piece->low)
    return -1;
  return (const char *)address >= piece->low + piece->bytes;
}

const struct piece *pieces_find(const struct pieces *pieces, const char *address) {
  if (!pieces->count)
    return NULL;
  return bsearch(address, pieces->items, pieces->count, sizeof *pieces->items, compare_with_piece);
}
