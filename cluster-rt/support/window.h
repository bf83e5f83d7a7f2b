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
};

static inline int64_t window_bytes(struct window window) { return window.width * window.rows; }
bool window_equal(struct window a, struct window b);
bool window_covers(struct window window, const struct ranges *set);

/* The window's bytes that lie in `limit`. The caller owns the result. */
struct ranges window_ranges(struct window window, struct range limit);

/* A stretch of an array that is all inside, or all outside, a window. */
struct stretch {
  int64_t bytes;
  int64_t buffer_offset; /* negative outside the window */
};

/* The longest stretch with which `range` begins. */
struct stretch window_stretch(struct window window, struct range range);

#endif
