/* Moves mappings that were made one by one into one block, since an argument is one buffer. */
#ifndef ACCCLUSTER_DATA_GATHER_H
#define ACCCLUSTER_DATA_GATHER_H

#include "data/block.h"

struct row {
  int64_t slot;  /* the pointer's offset in its own block */
  int64_t value; /* the pointer */
  struct mapping *mapping;
};

static inline int64_t row_offset(const struct row *row) {
  return mapping_offset(row->mapping, row->value);
}

/* The rows are in order of slot. All that is in their blocks moves, so aliases stay aliases, and
 * rows that are gathered once stay together. It goes through host memory, and blocks. */
void gather_rows(struct runtime *runtime, const struct acc_site *site, const char *description,
                 const struct row *rows, size_t count);

/* Likewise for the mappings in `host`, which come to lie as they do on the host. Returns false if
 * one shares a block that does not lie so, and then moves nothing. */
bool gather_span(struct runtime *runtime, const struct acc_site *site, const char *name,
                 struct range host);

#endif
