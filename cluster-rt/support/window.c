#include "support/window.h"

#include "support/integers.h"

bool window_equal(struct window a, struct window b) {
  return a.start == b.start && a.width == b.width && a.rows == b.rows && a.pitch == b.pitch;
}

struct stretch window_stretch(struct window window, struct range range) {
  int64_t bytes = range.end - range.start, offset = range.start - window.start;
  if (offset < 0)
    return (struct stretch){smaller(bytes, -offset), -1};
  int64_t row = window.pitch ? offset / window.pitch : 0, column = offset - row * window.pitch;
  if (row < window.rows && column < window.width)
    return (struct stretch){smaller(bytes, window.width - column), row * window.width + column};
  return (struct stretch){row + 1 < window.rows ? smaller(bytes, window.pitch - column) : bytes,
                          -1};
}

bool window_covers(struct window window, const struct ranges *set) {
  for (size_t i = 0; i < set->count; i++) {
    struct stretch first = window_stretch(window, set->items[i]);
    if (first.buffer_offset < 0 || first.bytes < set->items[i].end - set->items[i].start)
      return false;
  }
  return true;
}

struct ranges window_ranges(struct window window, struct range limit) {
  struct ranges set = {0};
  for (int64_t row = 0; row < window.rows; row++) {
    int64_t start = window.start + row * window.pitch;
    ranges_append(&set, range_intersection((struct range){start, start + window.width}, limit));
  }
  return set;
}
