#include "data/gather.h"

#include "data/cargo.h"
#include "data/subarray.h"
#include "data/transfer.h"
#include "support/integers.h"
#include "support/memory.h"

#include <assert.h>
#include <stdio.h>
#include <stdlib.h>

/* Bytes of an old block that move together: mappings that overlap, or have only padding between. */
struct piece {
  struct block *block;
  struct range offsets;
  int64_t shift;         /* to their place in the new block */
  const struct row *row; /* the last that leads here */
};

struct move_list {
  struct mapping **mappings; /* by block and offset */
  struct piece *pieces;      /* likewise */
  size_t mapping_count, piece_count;
};

static int compare_places(int64_t block, int64_t offset, int64_t other_block,
                          int64_t other_offset) {
  if (block != other_block)
    return block < other_block ? -1 : 1;
  return (offset > other_offset) - (offset < other_offset);
}

static int compare_mappings(const void *left, const void *right) {
  const struct mapping *a = *(struct mapping *const *)left, *b = *(struct mapping *const *)right;
  return compare_places(a->block->number, a->offset, b->block->number, b->offset);
}

static int compare_with_piece(const void *key, const void *item) {
  const struct mapping *mapping = key;
  const struct piece *piece = item;
  return compare_places(
      mapping->block->number, mapping->offset, piece->block->number,
      larger(piece->offsets.start, smaller(mapping->offset, piece->offsets.end - 1)));
}

static struct piece *piece_of(const struct move_list *list, const struct mapping *mapping) {
  struct piece *piece =
      bsearch(mapping, list->pieces, list->piece_count, sizeof *piece, compare_with_piece);
  assert(piece);
  return piece;
}

static void add_to_pieces(struct move_list *list, const struct mapping *mapping, int64_t padding) {
  struct range offsets = bytes_at(mapping->offset, range_bytes(mapping->host));
  struct piece *last = list->piece_count ? &list->pieces[list->piece_count - 1] : NULL;
  if (last && last->block == mapping->block && offsets.start < last->offsets.end + padding)
    last->offsets = range_hull(last->offsets, offsets);
  else
    list->pieces[list->piece_count++] = (struct piece){.block = mapping->block, .offsets = offsets};
}

/* Of the blocks that are marked as moving. Mappings less than `padding` apart stay so. */
static struct move_list list_moves(const struct table *table, int64_t padding) {
  struct move_list list = {allocate(table->count, sizeof *list.mappings),
                           allocate(table->count, sizeof *list.pieces), 0, 0};
  for (size_t i = 0; i < table->count; i++)
    if (table_at(table, i)->block->is_moving)
      list.mappings[list.mapping_count++] = table_at(table, i);
  qsort(list.mappings, list.mapping_count, sizeof *list.mappings, compare_mappings);
  for (size_t i = 0; i < list.mapping_count; i++) {
    add_to_pieces(&list, list.mappings[i], padding);
    list.mappings[i]->block->is_moving = false;
  }
  return list;
}

static void free_moves(const struct move_list *list) {
  free(list->mappings);
  free(list->pieces);
}

static int64_t misalignment_at(const struct block *block, int64_t offset) {
  return modulo(offset + block->layout->misalignment, WINDOW_ALIGNMENT);
}

/* The new block's deal; its size is 0 if even spacing is impossible, or wastes over a quarter. */
static struct deal place_evenly(struct move_list *list, const struct row *rows, size_t count) {
  int64_t before = 0, after = 0, used = 0, closest = INT64_MAX;
  int64_t misalignment = misalignment_at(rows->mapping->block, row_offset(rows));
  for (const struct row *row = rows; row < rows + count; row++) {
    const struct piece *piece = piece_of(list, row->mapping);
    if (list->piece_count != count || piece->row != row ||
        misalignment_at(piece->block, row_offset(row)) != misalignment)
      return (struct deal){0};
    before = larger(before, row_offset(row) - piece->offsets.start);
    after = larger(after, piece->offsets.end - row_offset(row));
    used += range_bytes(piece->offsets) + WINDOW_ALIGNMENT;
    closest = row == rows ? closest : smaller(closest, row->slot - row[-1].slot);
  }
  /* Pointers are whole words apart, so an even scale keeps the rows' alignment. */
  int64_t scale = round_up(divide_up(before + after, closest), 2);
  if ((wide)(rows[count - 1].slot - rows->slot) * scale + before + after > used + used / 4)
    return (struct deal){0};
  for (const struct row *row = rows; row < rows + count; row++)
    piece_of(list, row->mapping)->shift =
        before + (row->slot - rows->slot) * scale - row_offset(row);
  int64_t size = (rows[count - 1].slot - rows->slot) * scale + before + after;
  return (struct deal){size, modulo(misalignment - before, WINDOW_ALIGNMENT), ACC_NO_HINT,
                       closest * scale, size};
}

static struct deal place_tightly(struct move_list *list) {
  int64_t size = 0;
  for (struct piece *piece = list->pieces; piece < list->pieces + list->piece_count; piece++) {
    size += modulo(misalignment_at(piece->block, piece->offsets.start) - size, WINDOW_ALIGNMENT);
    piece->shift = size - piece->offsets.start;
    size += range_bytes(piece->offsets);
  }
  return (struct deal){size, 0, ACC_NO_HINT, WINDOW_ALIGNMENT, size};
}

/* Adds the new offsets of the bytes that have values to `defined`. */
static void download_piece(struct runtime *runtime, const struct piece *piece, char *image,
                           struct ranges *defined) {
  struct ranges own = ranges_of(piece->offsets);
  cargo_deliver(runtime, piece->block);
  for (int rank = 0; rank < piece->block->layout->rank_count; rank++) {
    struct ranges held = ranges_intersection(&own, &piece->block->layout->parts[rank].held);
    for (size_t i = 0; i < held.count; i++)
      ranges_push(defined,
                  bytes_at(held.items[i].start + piece->shift, range_bytes(held.items[i])));
    ranges_free(&held);
  }
  ranges_free(&own);
  struct shipment shipment = {.way = DOWNLOAD};
  shipment_add(runtime, &shipment, piece->block, piece->offsets,
               address_of(image + (piece->offsets.start + piece->shift)));
  shipment_send(runtime, &shipment);
}

static void copy_attachments(const struct piece *piece, struct block *to) {
  const struct block *from = piece->block;
  for (size_t i = block_seek_attachment(from, piece->offsets.start);
       i < from->attachment_count && from->attachments[i].offset < piece->offsets.end; i++) {
    struct attachment moved = from->attachments[i];
    moved.offset += piece->shift;
    *block_attachment(to, moved.offset) = moved;
  }
}

/* The old blocks go before the new one comes, so a device never holds the rows twice. */
static struct block *replace_blocks(struct runtime *runtime, const struct acc_site *site,
                                    const char *description, const struct move_list *list,
                                    struct deal deal) {
  struct block attachments = {0};
  bool is_written = false;
  for (size_t i = 0; i < list->piece_count; i++) {
    copy_attachments(&list->pieces[i], &attachments);
    is_written |= list->pieces[i].block->is_written;
  }
  int64_t *shifts = allocate(list->mapping_count, sizeof *shifts);
  for (size_t i = 0; i < list->mapping_count; i++)
    shifts[i] = piece_of(list, list->mappings[i])->shift;
  for (size_t i = 0; i < list->mapping_count; i++)
    block_release(runtime, list->mappings[i]->block);
  struct block *block = block_create(runtime, site, description, deal);
  block->references = (int64_t)list->mapping_count;
  block->is_written = is_written;
  block->attachments = attachments.attachments;
  block->attachment_count = attachments.attachment_count;
  block->attachment_capacity = attachments.attachment_capacity;
  for (size_t i = 0; i < list->mapping_count; i++) {
    list->mappings[i]->block = block;
    list->mappings[i]->offset += shifts[i];
  }
  free(shifts);
  runtime->table.row_changes++;
  return block;
}

static void move(struct runtime *runtime, const struct acc_site *site, const char *description,
                 const struct move_list *list, struct deal deal) {
  char *image = allocate_raw(deal.size);
  struct ranges defined = {0};
  for (size_t i = 0; i < list->piece_count; i++)
    download_piece(runtime, &list->pieces[i], image, &defined);
  runtime_settle(runtime);
  ranges_sort(&defined);
  struct block *block = replace_blocks(runtime, site, description, list, deal);
  struct shipment shipment = {.way = UPLOAD};
  for (size_t i = 0; i < defined.count; i++)
    shipment_add(runtime, &shipment, block, defined.items[i],
                 address_of(image + defined.items[i].start));
  shipment_send(runtime, &shipment);
  runtime->link.then(free, image);
  ranges_free(&defined);
}

void gather_rows(struct runtime *runtime, const struct acc_site *site, const char *description,
                 const struct row *rows, size_t count) {
  for (size_t i = 0; i < count; i++)
    rows[i].mapping->block->is_moving = true;
  struct move_list list = list_moves(&runtime->table, WINDOW_ALIGNMENT);
  for (size_t i = 0; i < count; i++)
    piece_of(&list, rows[i].mapping)->row = &rows[i];
  struct deal deal = place_evenly(&list, rows, count);
  move(runtime, site, description, &list, deal.size ? deal : place_tightly(&list));
  free_moves(&list);
}

/* The new block's deal; its size is 0 if an old block does not lie as on the host. */
static struct deal place_as_on_host(struct move_list *list) {
  struct range host = {0};
  const struct mapping *previous = NULL;
  for (size_t i = 0; i < list->mapping_count; i++) {
    const struct mapping *mapping = list->mappings[i];
    if (mapping->kind == MAPPING_HANDLE)
      continue;
    if (mapping->kind != MAPPING_CLAUSE || (previous && previous->block == mapping->block &&
                                            !mappings_lie_as_on_host(previous, mapping)))
      return (struct deal){0};
    piece_of(list, mapping)->shift = mapping->host.start - mapping->offset;
    host = range_hull(host, mapping->host);
    previous = mapping;
  }
  for (size_t i = 0; i < list->piece_count; i++)
    list->pieces[i].shift -= host.start;
  return (struct deal){range_bytes(host), modulo(host.start, WINDOW_ALIGNMENT), ACC_NO_HINT,
                       WINDOW_ALIGNMENT, range_bytes(host)};
}

bool gather_span(struct runtime *runtime, const struct acc_site *site, const char *name,
                 struct range host) {
  FOR_EACH_MAPPING(mapping, &runtime->table, host) { mapping->block->is_moving = true; }
  struct move_list list = list_moves(&runtime->table, 0);
  struct deal deal = place_as_on_host(&list);
  char description[DESCRIPTION_BYTES];
  snprintf(description, sizeof description, "the parts of '%.128s' and the gaps between them",
           name);
  if (deal.size)
    move(runtime, site, description, &list, deal);
  free_moves(&list);
  return deal.size;
}
