/* Describes a set of bytes with a bounded number of strided boxes. */
#ifndef ACCCLUSTER_INSTRUMENT_BOXES_H
#define ACCCLUSTER_INSTRUMENT_BOXES_H

#include "byteset.h"
#include "support/box.h"

enum { MOST_BOXES = 64, MOST_AXES = 3 };

/* The boxes do not overlap, and their strides ascend. */
struct boxes {
  int64_t bytes;  /* of the set */
  bool is_coarse; /* they hold other bytes too */
  int count;
  struct box items[MOST_BOXES];
};

void boxes_describe(const struct byteset *set, struct boxes *boxes);

#endif
