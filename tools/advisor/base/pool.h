/* Formulas, texts and lists are shared freely, and have no one owner. The pool owns them until
 * acc-advise exits. Like support/memory.h, it does not fail. */
#ifndef ACCCLUSTER_ADVISOR_POOL_H
#define ACCCLUSTER_ADVISOR_POOL_H

#include <stddef.h>

void *pool_allocate(size_t count, size_t item_bytes); /* zeroed */
void *pool_copy(const void *bytes, size_t count);

/* Returns `items`, moved if need be, with room for `wanted` of them. */
void *pool_reserve(void *items, size_t *capacity, size_t wanted, size_t item_bytes);

/* Gives back early what nothing else refers to. It may be null. */
void pool_free(void *memory);

#endif
