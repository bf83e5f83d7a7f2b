#include "support/box.h"

#include "support/integers.h"

#include <string.h>

static int64_t axis_span(struct box_axis axis) { return axis.stride * (axis.count - 1); }

struct range box_hull(const struct box *box) {
  struct range hull = {box->start, box->start + box->bytes};
  for (int i = 0; i < box->axis_count; i++)
    hull.end += axis_span(box->axes[i]);
  return hull;
}

static void sort_axes(struct box *box) {
  for (int i = 1; i < box->axis_count; i++)
    for (int j = i; j > 0 && box->axes[j].stride < box->axes[j - 1].stride; j--) {
      struct box_axis swap = box->axes[j];
      box->axes[j] = box->axes[j - 1];
      box->axes[j - 1] = swap;
    }
}

/* Whether stepping along `outer` only extends `inner`, as with i and di in a[i + di][j]. */
static bool continues(struct box_axis inner, struct box_axis outer) {
  return outer.stride % inner.stride == 0 && outer.stride / inner.stride <= inner.count;
}

void box_simplify(struct box *box) {
  sort_axes(box);
  int kept = 0;
  for (int i = 0; i < box->axis_count; i++) {
    struct box_axis axis = box->axes[i];
    if (axis.count == 1)
      continue;
    if (!kept && axis.stride <= box->bytes)
      box->bytes += axis_span(axis);
    else if (kept && continues(box->axes[kept - 1], axis))
      box->axes[kept - 1].count += axis_span(axis) / box->axes[kept - 1].stride;
    else
      box->axes[kept++] = axis;
  }
  box->axis_count = kept;
}

/* Drops the indices whose pieces all miss `limit`. Returns whether any piece is left. */
static bool trim(struct box *box, struct range limit) {
  for (int i = box->axis_count - 1; i >= 0; i--) {
    struct box_axis *axis = &box->axes[i];
    int64_t first_end = box_hull(box).end - axis_span(*axis);
    int64_t low = larger(0, divide_up(limit.start + 1 - first_end, axis->stride));
    int64_t high = smaller(axis->count - 1, divide_down(limit.end - 1 - box->start, axis->stride));
    if (low > high)
      return false;
    box->start += low * axis->stride;
    axis->count = high - low + 1;
  }
  return true;
}

static bool has_more_pieces(const struct box *box, int64_t max_pieces) {
  int64_t pieces = 1;
  for (int i = 0; i < box->axis_count; i++)
    if (__builtin_mul_overflow(pieces, box->axes[i].count, &pieces) || pieces > max_pieces)
      return true;
  return false;
}

static void fill_narrowest_gaps(struct box *box) {
  box->bytes += axis_span(box->axes[0]);
  memmove(box->axes, box->axes + 1, --box->axis_count * sizeof *box->axes);
  box_simplify(box);
}

static void push_run(struct ranges *set, struct box_axis axis, struct range piece,
                     struct range limit) {
  ranges_reserve(set, axis.count);
  size_t count = set->count;
  for (int64_t i = 0; i < axis.count; i++, piece.start += axis.stride, piece.end += axis.stride) {
    set->items[count] =
        (struct range){larger(piece.start, limit.start), smaller(piece.end, limit.end)};
    count += !range_is_empty(set->items[count]);
  }
  set->count = count;
}

static void push_pieces(struct ranges *set, const struct box *box, int axis, int64_t start,
                        struct range limit) {
  if (axis <= 0) {
    push_run(set, axis ? (struct box_axis){1, 1} : box->axes[0],
             (struct range){start, start + box->bytes}, limit);
    return;
  }
  for (int64_t i = 0; i < box->axes[axis].count; i++)
    push_pieces(set, box, axis - 1, start + i * box->axes[axis].stride, limit);
}

struct ranges box_ranges(struct box box, struct range limit, int64_t max_pieces, bool *exact) {
  struct ranges set = {0};
  box_simplify(&box);
  if (!trim(&box, limit))
    return set;
  box_simplify(&box);
  while (has_more_pieces(&box, max_pieces)) {
    fill_narrowest_gaps(&box);
    *exact = false;
  }
  push_pieces(&set, &box, box.axis_count - 1, box.start, limit);
  ranges_sort(&set);
  return set;
}
