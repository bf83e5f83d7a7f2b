/* The part of an array that one rank keeps in device memory. */
#ifndef ACCCLUSTER_SUPPORT_WINDOW_H
#define ACCCLUSTER_SUPPORT_WINDOW_H

#include "support/ranges.h"

/* Every byte's address in a window equals its host address modulo this. */
enum { WINDOW_ALIGNMENT = 16 };

/* `rows` runs of `width` bytes, `pitch` apart in the array and adjacent in the buffer. A flat
 * window has one row and no pitch; {0} is no window. For alignment's sake a window may stick out
 * of its array by a few bytes at either end. */
struct window {
  int64_t start, width, rows, pitch;
  /* What a pitched window leaves off the start of its first row and the end of its last, so that
   * two rows can be any two pieces. */
  int64_t head, tail;
};

static inline int64_t window_bytes(struct window window) {
  return window.width * window.rows - window.head - window.tail;
}
bool window_equal(struct window a, struct window b);
bool window_covers(struct window window, const struct ranges *set);

/* The window's bytes that lie in `limit`. The caller owns the result. */
struct ranges window_ranges(struct window window, struct range limit);

/* The row of a pitched window that covers all of `range`, or -1. */
int64_t window_row_of(struct window window, struct range range);

/* A stretch of an array that is all inside, or all outside, a window. */
struct stretch {
  int64_t bytes;
  int64_t buffer_offset; /* negative outside the window */
};

/* The longest stretch with which `range` begins. */
struct stretch window_stretch(struct window window, struct range range);

#endif
