/* Host allocation that does not fail: the runtime's own tables are small, and a process that
 * cannot hold them cannot go on. */
#ifndef ACCCLUSTER_SUPPORT_MEMORY_H
#define ACCCLUSTER_SUPPORT_MEMORY_H

#include <stddef.h>

/* The caller frees each result with free(). None is null, even for no bytes. */
void *allocate(size_t count, size_t item_bytes); /* zeroed */
void *allocate_raw(size_t bytes);
void *reallocate(void *memory, size_t bytes);
void *duplicate(const void *bytes, size_t count);
char *duplicate_text(const char *text);
__attribute__((format(printf, 1, 2))) char *format_text(const char *format, ...);

/* Returns `items`, moved if need be, with room for `wanted` of them. New room is zeroed. */
void *reserve(void *items, size_t *capacity, size_t wanted, size_t item_bytes);

/* Memory for one use after another. {0} is none, and its owner frees `bytes`. */
struct scratch {
  char *bytes;
  size_t capacity;
};

/* Unlike reserve, it grows no more than it must, and keeps nothing when it does. */
char *scratch_for(struct scratch *scratch, size_t bytes);

#endif
