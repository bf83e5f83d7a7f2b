/* Strided boxes: the shape of a subarray, and of an affine access over a range of iterations. */
#ifndef ACCCLUSTER_SUPPORT_BOX_H
#define ACCCLUSTER_SUPPORT_BOX_H

#include "support/ranges.h"

enum { BOX_MAX_AXES = 12 };

struct box_axis {
  int64_t stride, count; /* both positive */
};

/* The `bytes` at start + sum(index * stride), for every combination of indices. */
struct box {
  int64_t start, bytes;
  int axis_count;
  struct box_axis axes[BOX_MAX_AXES];
};

struct range box_hull(const struct box *box);

/* Describes the same bytes with as few axes as it can, in order of stride. A contiguous box is
 * left with none. */
void box_simplify(struct box *box);

/* The box's bytes that lie in `limit`. Where they are more than `max_pieces` ranges, the narrowest
 * gaps are filled in and *exact is cleared. The caller owns the result. */
struct ranges box_ranges(struct box box, struct range limit, int64_t max_pieces, bool *exact);

#endif
