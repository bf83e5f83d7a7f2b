#include "support/blend.h"

#include "support/reduce.h"

#include <assert.h>
#include <string.h>

void blend_fill(struct blend blend, char *copy, int64_t bytes) {
  uint64_t identity = blend.kind == BLEND_REDUCE ? reduce_identity(blend.reducer, blend.type) : 0;
  memset(copy, 0, bytes);
  for (int64_t at = 0; identity && at < bytes; at += blend.unit)
    memcpy(copy + at, &identity, blend.unit);
}

/* Elements that were not updated keep every bit, even if they are no numbers of the type. */
void blend_into(struct blend blend, char *total, const char *later, const char *initial,
                int64_t bytes) {
  assert(bytes % blend.unit == 0);
  for (int64_t at = 0; at < bytes; at += blend.unit) {
    if (memcmp(later + at, initial + at, blend.unit) == 0)
      continue;
    if (blend.kind == BLEND_REDUCE)
      reduce_array(blend.reducer, blend.type, total + at, later + at, blend.unit);
    else
      memcpy(total + at, later + at, blend.unit);
  }
}
