/* Sets of offsets into an array. Built for adding the same runs again at every step, in any order:
 * that takes no search and no more memory. A bit stands for 8 bytes until a narrower run comes. */
#ifndef ACCCLUSTER_INSTRUMENT_BYTESET_H
#define ACCCLUSTER_INSTRUMENT_BYTESET_H

#include "support/ranges.h"

enum { WIDEST_SHIFT = 3 };

/* {0} is empty. */
struct byteset {
  uint64_t **pages; /* null where no bit is set; full ones share their memory */
  size_t capacity;
  int narrowings; /* how often a bit's bytes have been halved */
};

static inline int byteset_shift(const struct byteset *set) {
  return WIDEST_SHIFT - set->narrowings;
}

void byteset_add(struct byteset *set, struct range range);

/* The rest of the first run that ends after `from`; empty if there is none. */
struct range byteset_next(const struct byteset *set, int64_t from);

#define FOR_EACH_RUN(run, set)                                                                     \
  for (struct range run = byteset_next(set, 0); !range_is_empty(run);                              \
       (run) = byteset_next(set, (run).end))

void byteset_free(struct byteset *set);

#endif
