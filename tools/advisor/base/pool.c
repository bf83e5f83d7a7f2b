#include "base/pool.h"

#include "support/memory.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/queue.h>

/* What stands before each allocation. */
struct header {
  _Alignas(max_align_t) LIST_ENTRY(header) links;
};

static LIST_HEAD(, header) pool;

void *pool_allocate(size_t count, size_t item_bytes) {
  size_t bytes = 0;
  if (__builtin_mul_overflow(count, item_bytes, &bytes) ||
      __builtin_add_overflow(bytes, sizeof(struct header), &bytes))
    bytes = SIZE_MAX;
  struct header *header = allocate(bytes, 1);
  LIST_INSERT_HEAD(&pool, header, links);
  return header + 1;
}

void *pool_copy(const void *bytes, size_t count) {
  void *copy = pool_allocate(count, 1);
  return count ? memcpy(copy, bytes, count) : copy;
}

void *pool_reserve(void *items, size_t *capacity, size_t wanted, size_t item_bytes) {
  if (wanted <= *capacity)
    return items;
  size_t grown = wanted > 2 * *capacity ? wanted : 2 * *capacity;
  void *moved = pool_allocate(grown, item_bytes);
  if (items)
    memcpy(moved, items, *capacity * item_bytes);
  pool_free(items);
  *capacity = grown;
  return moved;
}

void pool_free(void *memory) {
  if (!memory)
    return;
  struct header *header = (struct header *)memory - 1;
  LIST_REMOVE(header, links);
  free(header);
}
