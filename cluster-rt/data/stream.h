/* Cuts a transfer into commands of bounded size, packing what is scattered in host memory. */
#ifndef ACCCLUSTER_DATA_STREAM_H
#define ACCCLUSTER_DATA_STREAM_H

#include "data/runtime.h"

enum way { UPLOAD, DOWNLOAD, ZERO_FILL };

/* Bytes of a block, and the address of their first in host memory. */
struct segment {
  struct range offsets;
  int64_t host;
};

/* {0} is none, and the owner frees `items`. */
struct segments {
  struct segment *items;
  size_t count, capacity;
};

void segments_add(struct segments *segments, struct segment segment);

/* Orders them by offset, and trims those that overlap. The caller owns the offsets it returns. */
struct ranges segments_sort(struct segments *segments);

/* Queues commands of that kind to copy sets[rank] to or from each rank, and frees the sets. The
 * sorted segments cover them. */
struct traffic stream_all(struct runtime *runtime, enum command_kind kind, int64_t block_number,
                          const struct segments *segments, struct ranges *sets);

#endif
