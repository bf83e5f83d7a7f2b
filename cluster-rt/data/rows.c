#include "data/rows.h"

#include "data/gather.h"
#include "data/transfer.h"
#include "support/integers.h"
#include "support/memory.h"

#include <stdlib.h>
#include <string.h>

enum { WORD = sizeof(int64_t) };

struct rows {
  struct row *items;
  size_t count, capacity;
  bool has_strays;
};

/* The first page is never mapped, and no address has its top bits set. */
static bool may_be_address(int64_t word) { return word >= 4096 && word < (int64_t)1 << 56; }

/* Nothing says which words are pointers. Taking another word for one costs speed at most. */
static void add_word(const struct table *table, const struct block *block, struct rows *rows,
                     int64_t slot, int64_t value) {
  const struct attachment *attachment = block_find_attached(block, slot);
  bool is_attached = attachment && attachment->value == value && attachment->inside;
  struct mapping *mapping =
      table_find(table, bytes_at(is_attached ? attachment->inside : value, 1));
  if (!mapping) {
    rows->has_strays = true;
    return;
  }
  mapping->in_rows = true;
  rows->items = reserve(rows->items, &rows->capacity, rows->count + 1, sizeof *rows->items);
  rows->items[rows->count++] = (struct row){slot, value, mapping};
}

static struct rows read_rows(struct runtime *runtime, struct block *block, struct range pointers) {
  struct rows rows = {0};
  const char *bytes = transfer_peek(runtime, block, pointers);
  int64_t first = pointers.start + modulo(-pointers.start - block->layout->misalignment, WORD);
  for (int64_t slot = first; slot + WORD <= pointers.end; slot += WORD) {
    int64_t value = 0;
    memcpy(&value, bytes + (slot - pointers.start), WORD);
    if (may_be_address(value))
      add_word(&runtime->table, block, &rows, slot, value);
  }
  return rows;
}

static bool are_in_one_block(const struct rows *rows) {
  for (size_t i = 1; i < rows->count; i++)
    if (rows->items[i].mapping->block != rows->items[0].mapping->block)
      return false;
  return true;
}

/* 0 if the rows are not evenly spaced in the order of their pointers. */
static int64_t scale_of(const struct rows *rows) {
  const struct row *first = rows->items, *last = first + rows->count - 1;
  if (first == last)
    return 1;
  int64_t scale = (row_offset(last) - row_offset(first)) / (last->slot - first->slot);
  for (const struct row *row = first; row <= last; row++)
    if (row_offset(row) - row_offset(first) != (row->slot - first->slot) * scale)
      return 0;
  return larger(scale, 0);
}

static int compare_values(const void *left, const void *right) {
  const struct row *a = left, *b = right;
  return (a->value > b->value) - (a->value < b->value);
}

/* An entry for each pointer, since one may lie outside its row, and even inside another. */
static struct block *make_table(struct runtime *runtime, const struct acc_site *site,
                                const char *description, struct rows *rows) {
  qsort(rows->items, rows->count, sizeof *rows->items, compare_values);
  int64_t bytes = (int64_t)(1 + 2 * rows->count) * WORD, *words = allocate_raw(bytes);
  words[0] = (int64_t)rows->count;
  for (size_t i = 0; i < rows->count; i++) {
    words[1 + 2 * i] = rows->items[i].value;
    words[2 + 2 * i] = row_offset(&rows->items[i]);
  }
  struct block *table =
      block_create(runtime, site, description, (struct deal){bytes, 0, ACC_BROADCAST, WORD, bytes});
  struct shipment shipment = {.way = UPLOAD};
  shipment_add(runtime, &shipment, table, (struct range){0, bytes}, address_of(words));
  shipment_send(runtime, &shipment);
  runtime->link.then(free, words);
  return table;
}

static struct row_set *make_set(struct runtime *runtime, const struct acc_site *site,
                                const char *description, struct rows *rows) {
  struct row_set *set = allocate(1, sizeof *set);
  set->row_changes = runtime->table.row_changes;
  set->insertions = runtime->table.insertions;
  set->has_strays = rows->has_strays;
  if (!rows->count)
    return set;
  set->target = rows->items[0].mapping->block;
  set->scale = scale_of(rows);
  set->origin = row_offset(rows->items) - rows->items[0].slot * set->scale;
  if (!set->scale)
    set->table = make_table(runtime, site, description, rows);
  return set;
}

static bool is_stale(const struct table *table, const struct row_set *set) {
  return set->row_changes != table->row_changes ||
         (set->has_strays && set->insertions != table->insertions);
}

static const struct row_set *find_known(struct runtime *runtime, struct block *block,
                                        struct range pointers) {
  for (struct row_set **link = &block->row_sets; *link;)
    if (is_stale(&runtime->table, *link))
      block_drop_row_set(runtime, link);
    else if ((*link)->pointers.start == pointers.start && (*link)->pointers.end == pointers.end)
      return *link;
    else
      link = &(*link)->next;
  return NULL;
}

const struct row_set *rows_find(struct runtime *runtime, const struct acc_site *site,
                                const char *name, struct block *block, struct range pointers) {
  const struct row_set *known = find_known(runtime, block, pointers);
  if (known)
    return known;
  char description[256];
  snprintf(description, sizeof description, "the rows of '%s'", name);
  struct rows rows = read_rows(runtime, block, pointers);
  struct row_set *set = NULL;
  if (are_in_one_block(&rows)) {
    set = make_set(runtime, site, description, &rows);
    set->pointers = pointers;
    set->next = block->row_sets;
    block->row_sets = set;
  } else {
    gather_rows(runtime, site, description, rows.items, rows.count);
  }
  free(rows.items);
  return set;
}
