/* Which values lie in each part of an index array, so that they can bound other subscripts. */
#ifndef ACCCLUSTER_PLAN_SUMMARY_H
#define ACCCLUSTER_PLAN_SUMMARY_H

#include "support/ranges.h"

struct interval {
  int64_t low, high; /* inclusive */
};

/* Covers some values with up to two intervals, which ascend. The second keeps a periodic neighbour,
 * or padding such as -1, from stretching the first. */
struct spread {
  int count;
  struct interval parts[2];
};

enum { SUMMARY_LEVELS = 16 };

struct summary {
  uint64_t serial;    /* names it in the keys of plans, so no two may have the same */
  struct range bytes; /* of its block: a whole number of elements */
  int64_t element_bytes;
  char *elements; /* a copy if it is exact; otherwise answers cover whole leaves */
  int level_count;
  struct spread *levels[SUMMARY_LEVELS]; /* the leaves first */
};

/* The elements are signed, and have 1, 2, 4 or 8 bytes. Give it all of them with summary_add, then
 * call summary_finish. The caller ends it with summary_free. */
struct summary *summary_new(uint64_t serial, struct range bytes, int64_t element_bytes,
                            bool is_exact);
void summary_add(struct summary *summary, struct range bytes, const char *data);
void summary_finish(struct summary *summary);
void summary_free(struct summary *summary);

/* Covers the elements that have a byte in the set. */
struct spread summary_spread(const struct summary *summary, const struct ranges *bytes);

#endif
