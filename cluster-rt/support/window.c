#include "support/window.h"

#include "support/integers.h"

bool window_equal(struct window a, struct window b) {
  return a.start == b.start && a.width == b.width && a.rows == b.rows && a.pitch == b.pitch &&
         a.head == b.head && a.tail == b.tail;
}

struct stretch window_stretch(struct window window, struct range range) {
  int64_t bytes = range.end - range.start, offset = range.start - window.start;
  if (offset < window.head)
    return (struct stretch){smaller(bytes, window.head - offset), -1};
  int64_t row = window.pitch ? offset / window.pitch : 0, column = offset - row * window.pitch;
  int64_t width = window.width - (row + 1 == window.rows ? window.tail : 0);
  if (row < window.rows && column < width)
    return (struct stretch){smaller(bytes, width - column),
                            row * window.width + column - window.head};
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

int64_t window_row_of(struct window window, struct range range) {
  struct stretch stretch = window_stretch(window, range);
  bool is_inside = stretch.buffer_offset >= 0 && stretch.bytes == range_bytes(range);
  return window.pitch && is_inside ? (range.start - window.start) / window.pitch : -1;
}

struct ranges window_ranges(struct window window, struct range limit) {
  struct ranges set = {0};
  int64_t end = window.start + (window.rows - 1) * window.pitch + window.width - window.tail;
  limit = range_intersection(limit, (struct range){window.start + window.head, end});
  for (int64_t row = 0; row < window.rows; row++) {
    int64_t start = window.start + row * window.pitch;
    ranges_append(&set, range_intersection((struct range){start, start + window.width}, limit));
  }
  return set;
}
