#include "device/spares.h"

enum { SMALLEST_SPARE = 256 << 10 };

void spares_put(struct spares *spares, cl_mem buffer, int64_t bytes) {
  if (bytes < SMALLEST_SPARE || bytes > spares->room || spares->count == MOST_SPARES) {
    clReleaseMemObject(buffer);
    return;
  }
  spares->items[spares->count++] = (struct spare){buffer, bytes};
  spares->room -= bytes;
}

static cl_mem remove_spare(struct spares *spares, int i) {
  struct spare spare = spares->items[i];
  spares->items[i] = spares->items[--spares->count];
  spares->room += spare.bytes;
  return spare.buffer;
}

cl_mem spares_take(struct spares *spares, int64_t bytes) {
  for (int i = 0; i < spares->count; i++)
    if (spares->items[i].bytes == bytes)
      return remove_spare(spares, i);
  while (spares->count > 0 && bytes >= SMALLEST_SPARE)
    clReleaseMemObject(remove_spare(spares, 0));
  return NULL;
}
