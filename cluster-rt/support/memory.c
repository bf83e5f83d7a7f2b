#include "support/memory.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void *checked(void *memory, size_t bytes) {
  if (memory)
    return memory;
  fprintf(stderr, "acccluster: error: no host memory left for %zu bytes\n", bytes);
  _exit(EXIT_FAILURE);
}

void *allocate(size_t count, size_t item_bytes) {
  return checked(calloc(count ? count : 1, item_bytes), count * item_bytes);
}

void *allocate_raw(size_t bytes) { return checked(malloc(bytes ? bytes : 1), bytes); }

void *reallocate(void *memory, size_t bytes) {
  return checked(realloc(memory, bytes ? bytes : 1), bytes);
}

void *duplicate(const void *bytes, size_t count) {
  void *copy = allocate_raw(count);
  return count ? memcpy(copy, bytes, count) : copy;
}

char *duplicate_text(const char *text) { return duplicate(text, strlen(text) + 1); }

void *reserve(void *items, size_t *capacity, size_t wanted, size_t item_bytes) {
  if (wanted <= *capacity)
    return items;
  size_t grown = wanted > 2 * *capacity ? wanted : 2 * *capacity;
  char *moved = reallocate(items, grown * item_bytes);
  memset(moved + *capacity * item_bytes, 0, (grown - *capacity) * item_bytes);
  *capacity = grown;
  return moved;
}

char *scratch_for(struct scratch *scratch, size_t bytes) {
  if (bytes > scratch->capacity) {
    free(scratch->bytes);
    *scratch = (struct scratch){allocate(bytes, 1), bytes};
  }
  return scratch->bytes;
}

char *format_text(const char *format, ...) {
  char *text = NULL;
  va_list arguments;
  va_start(arguments, format);
  int length = vasprintf(&text, format, arguments);
  va_end(arguments);
  return checked(length < 0 ? NULL : text, strlen(format));
}
