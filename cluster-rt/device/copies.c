#include "device/copies.h"

#include "support/blend.h"
#include "support/memory.h"

#include <stdlib.h>

struct copy {
  struct store *store;
  struct blend blend;
  struct ranges bytes;
  int64_t parent, child_count;
  const int64_t *children;
  char *initial; /* what the children's copies started as; null if there are none */
};

static char *filled(struct blend blend, int64_t bytes) {
  char *values = allocate_raw(bytes);
  blend_fill(blend, values, bytes);
  return values;
}

static char *download(struct device *device, const struct copy *copy) {
  char *values = allocate_raw(ranges_bytes(&copy->bytes));
  store_copy(device, copy->store, FROM_DEVICE, &copy->bytes, values);
  return values;
}

static struct copy prepare(struct device *device, struct reader *plan,
                           struct store *const *stores) {
  struct copy copy = {.store = stores[reader_word(plan)]};
  copy.blend = *(const struct blend *)reader_bytes(plan, sizeof copy.blend);
  copy.bytes = reader_ranges(plan);
  struct ranges blank = reader_ranges(plan);
  copy.parent = reader_word(plan);
  copy.child_count = reader_word(plan);
  copy.children = reader_bytes(plan, copy.child_count * sizeof *copy.children);
  char *values = filled(copy.blend, ranges_bytes(&blank));
  store_copy(device, copy.store, TO_DEVICE, &blank, values);
  free(values);
  if (copy.child_count)
    copy.initial = copy.blend.kind == BLEND_REDUCE ? filled(copy.blend, ranges_bytes(&copy.bytes))
                                                   : download(device, &copy);
  return copy;
}

struct copies copies_prepare(struct device *device, struct reader *plan,
                             struct store *const *stores) {
  struct copies copies = {NULL, reader_word(plan)};
  if (copies.count)
    copies.items = allocate(copies.count, sizeof *copies.items);
  for (int64_t i = 0; i < copies.count; i++)
    copies.items[i] = prepare(device, plan, stores);
  return copies;
}

static void merge(struct device *device, parcel_exchange *carry, const struct copy *copy) {
  int64_t bytes = ranges_bytes(&copy->bytes);
  char *total = download(device, copy), *later = allocate_raw(copy->child_count ? bytes : 0);
  int64_t since = journal_now(&device->journal);
  for (int64_t i = 0; i < copy->child_count; i++) {
    if (!carry_parcel(carry, (struct parcel){(int)copy->children[i], false, later, bytes}, true))
      device->failed = true;
    if (!device->failed)
      blend_into(copy->blend, total, later, copy->initial, bytes);
  }
  if (copy->parent >= 0)
    carry_parcel(carry, (struct parcel){(int)copy->parent, true, total, bytes}, !device->failed);
  else
    store_copy(device, copy->store, TO_DEVICE, &copy->bytes, total);
  journal_note(&device->journal, ACTIVITY_MERGE, since);
  free(later);
  free(total);
}

void copies_merge(struct device *device, parcel_exchange *carry, struct copies copies) {
  for (int64_t i = 0; i < copies.count; i++) {
    merge(device, carry, &copies.items[i]);
    free(copies.items[i].initial);
  }
  free(copies.items);
}
