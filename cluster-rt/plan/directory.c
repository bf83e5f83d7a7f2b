#include "plan/directory.h"

#include "support/integers.h"
#include "support/memory.h"

#include <stdlib.h>

static void list(struct directory *directory, const struct ranges *set, int rank) {
  directory->items = reserve(directory->items, &directory->capacity, directory->count + set->count,
                             sizeof *directory->items);
  for (size_t i = 0; i < set->count; i++)
    directory->items[directory->count++] = (struct listing){set->items[i], rank};
}

static int compare_listings(const void *left, const void *right) {
  const struct listing *a = left, *b = right;
  if (a->bytes.start != b->bytes.start)
    return a->bytes.start < b->bytes.start ? -1 : 1;
  return a->rank - b->rank;
}

/* Where listings overlap, the one that starts first keeps the bytes. */
static void put_in_order(struct directory *directory) {
  if (directory->count)
    qsort(directory->items, directory->count, sizeof *directory->items, compare_listings);
  size_t kept = 0;
  for (size_t i = 0; i < directory->count; i++) {
    struct listing listing = directory->items[i];
    if (kept)
      listing.bytes.start = larger(listing.bytes.start, directory->items[kept - 1].bytes.end);
    if (!range_is_empty(listing.bytes))
      directory->items[kept++] = listing;
  }
  directory->count = kept;
}

struct directory directory_of_owners(const struct layout *layout) {
  struct directory directory = {0};
  for (int rank = 0; rank < layout->rank_count; rank++)
    list(&directory, &layout->parts[rank].owned, rank);
  put_in_order(&directory);
  return directory;
}

struct directory directory_of_holders(const struct layout *layout) {
  struct directory directory = {0};
  struct ranges at_home = {0};
  for (int rank = 0; rank < layout->rank_count; rank++) {
    struct ranges own = ranges_intersection(&layout->parts[rank].held, &layout->parts[rank].owned);
    list(&directory, &own, rank);
    ranges_push_all(&at_home, &own);
    ranges_free(&own);
  }
  ranges_sort(&at_home);
  for (int rank = 0; rank < layout->rank_count; rank++) {
    struct ranges away = ranges_difference(&layout->parts[rank].held, &at_home);
    list(&directory, &away, rank);
    ranges_free(&away);
  }
  ranges_free(&at_home);
  put_in_order(&directory);
  return directory;
}

size_t directory_seek(const struct directory *directory, int64_t byte) {
  size_t low = 0, high = directory->count;
  while (low < high) {
    size_t middle = (low + high) / 2;
    if (directory->items[middle].bytes.end <= byte)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}
