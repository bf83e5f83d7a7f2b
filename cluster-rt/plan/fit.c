/* Changing a window sends its contents through host memory, so the aim is to do it rarely: a first
 * window has a little room for halos, and one that keeps growing grows geometrically. */
#include "plan/fit.h"

#include "support/integers.h"

enum {
  FLAT_ALIGNMENT = 256, /* keeps rows as well aligned as in a whole array, which GPUs reward */
  HALO_ROOM = 64,       /* a flat window has 1/64 to spare at each end */
  RESTLESS_GROWTHS = 3, /* from here on it grows by half, and has no pitch */
  NARROWEST_RUN = 64,   /* narrower rows or gaps are fields of a structure, not columns */
  CLUSTER_GAP = 4,      /* a gap this many times narrower than the widest lies within a plane */
  NEGLIGIBLE_WINDOW = 8 /* a window this many times smaller than the new one is forgotten */
};

static struct window flat_window(const struct layout *layout, struct range range) {
  int64_t start = larger(0, range.start) / FLAT_ALIGNMENT * FLAT_ALIGNMENT - layout->misalignment;
  return (struct window){
      .start = start, .width = smaller(range.end, layout->size) - start, .rows = 1};
}

struct window whole_window(const struct layout *layout) {
  return flat_window(layout, (struct range){0, layout->size});
}

static struct window roomy_flat_window(const struct layout *layout, const struct part *part,
                                       struct range hull) {
  int64_t bytes = hull.end - hull.start;
  bool restless = part->growths >= RESTLESS_GROWTHS;
  bool grew_down = hull.start < part->window.start;
  bool grew_up = hull.end > part->window.start + part->window.width;
  hull.start -= restless && grew_down ? bytes / 2 : bytes / HALO_ROOM;
  hull.end += restless && grew_up ? bytes / 2 : bytes / HALO_ROOM;
  return flat_window(layout, hull);
}

/* The narrowest window of this pitch around the set, in which `typical` is central; or none. Its
 * first and last rows are cut short at `limit`. */
static struct window pitched_window(const struct layout *layout, const struct ranges *set,
                                    struct range typical, int64_t pitch, struct range limit) {
  int64_t origin = typical.start - (pitch - (typical.end - typical.start)) / 2;
  int64_t left = pitch, right = 0;
  for (const struct range *piece = set->items; piece < set->items + set->count; piece++) {
    int64_t column = modulo(piece->start - origin, pitch);
    left = smaller(left, column);
    right = larger(right, column + piece->end - piece->start);
  }
  struct range hull = ranges_hull(set);
  int64_t row = origin + divide_down(hull.start - origin, pitch) * pitch;
  left -= modulo(row + left + layout->misalignment, WINDOW_ALIGNMENT);
  int64_t gap = (pitch - (right - left)) / WINDOW_ALIGNMENT * WINDOW_ALIGNMENT;
  if (gap < NARROWEST_RUN || pitch - gap < NARROWEST_RUN)
    return (struct window){0};
  struct window window = {row + left, pitch - gap, divide_up(hull.end - row - left, pitch),
                          pitch,      0,           0};
  int64_t end = window.start + (window.rows - 1) * pitch + window.width;
  window.head = larger(0, limit.start - window.start) / FLAT_ALIGNMENT * FLAT_ALIGNMENT;
  window.tail = larger(0, end - limit.end) / FLAT_ALIGNMENT * FLAT_ALIGNMENT;
  return window;
}

static struct window with_halo_room(const struct layout *layout, int64_t start, int64_t end) {
  int64_t room = (end - start) / HALO_ROOM;
  return flat_window(layout, (struct range){start - room, end + room});
}

/* The piece that the widest gap follows, in a set of several. */
static const struct range *before_widest_gap(const struct ranges *set) {
  const struct range *widest = set->items;
  for (const struct range *piece = set->items; piece + 1 < set->items + set->count; piece++)
    if (piece[1].start - piece->end > widest[1].start - widest->end)
      widest = piece;
  return widest;
}

/* Leaves out the set's widest gap, as between a block and its periodic halo; or none. */
static struct window two_piece_window(const struct layout *layout, const struct ranges *set) {
  const struct range *widest = before_widest_gap(set);
  struct window low = with_halo_room(layout, ranges_hull(set).start, widest->end);
  struct window high = with_halo_room(layout, widest[1].start, ranges_hull(set).end);
  low.width = round_up(low.width, FLAT_ALIGNMENT);
  int64_t width = round_up(larger(low.width, high.width), FLAT_ALIGNMENT);
  int64_t start = low.start + low.width - width;
  if (high.start - start <= width)
    return (struct window){0};
  return (struct window){
      start, width, 2, high.start - start, width - low.width, width - high.width};
}

/* The set with its narrow gaps filled in. The caller owns the result. */
static struct ranges clusters_of(const struct ranges *set) {
  const struct range *widest = before_widest_gap(set);
  int64_t narrow = (widest[1].start - widest->end) / CLUSTER_GAP;
  struct ranges clusters = {0};
  for (size_t i = 0; i < set->count; i++) {
    struct range piece = set->items[i];
    if (i && piece.start - set->items[i - 1].end < narrow)
      piece.start = set->items[i - 1].end;
    ranges_append(&clusters, piece);
  }
  return clusters;
}

static int64_t middle_of(struct range range) { return range.start + range_bytes(range) / 2; }

/* Measured between middles, which a halo does not shift. Some planes may be absent. */
static int64_t spacing_of(const struct ranges *clusters) {
  const struct range *items = clusters->items;
  int64_t span = middle_of(items[clusters->count - 1]) - middle_of(items[0]), closest = span;
  for (size_t i = 1; i < clusters->count; i++)
    closest = smaller(closest, middle_of(items[i]) - middle_of(items[i - 1]));
  return span / ((span + closest / 2) / closest);
}

/* A block of each of several planes, whatever gaps the blocks have; or none. All get room for the
 * widest one's halo, since time levels take turns. */
static struct window window_of_planes(const struct layout *layout, const struct ranges *set) {
  struct ranges clusters = clusters_of(set);
  struct window window = {0};
  if (clusters.count > 2)
    window = pitched_window(layout, &clusters, clusters.items[clusters.count / 2],
                            spacing_of(&clusters), (struct range){0, layout->size});
  ranges_free(&clusters);
  return window;
}

static bool saves_a_quarter(struct window window, struct window other) {
  return window.rows && window_bytes(window) < window_bytes(other) / 4 * 3;
}

static void keep_smaller(struct window *best, struct window window) {
  if (window.rows && window_bytes(window) < window_bytes(*best))
    *best = window;
}

/* The rows' spacing is sampled at a few places, since edges and planes interrupt it. */
static struct window smallest_window(const struct layout *layout, const struct ranges *set,
                                     struct window flat) {
  if (set->count < 2 || ranges_bytes(set) >= window_bytes(flat) / 4 * 3)
    return flat;
  struct window best = flat;
  keep_smaller(&best, two_piece_window(layout, set));
  for (size_t sample = 1; sample <= 3 && set->count > 2; sample++) {
    const struct range *piece = &set->items[(set->count - 2) * sample / 4];
    keep_smaller(&best, pitched_window(layout, set, *piece, piece[1].start - piece->start,
                                       ranges_hull(set)));
  }
  /* Planes have no room to spare, so they would soon lose a narrow lead. */
  struct window planes = window_of_planes(layout, set);
  if (saves_a_quarter(planes, best))
    return planes;
  return saves_a_quarter(best, flat) ? best : flat;
}

/* It covers no more than is needed now. Other bytes that the rank holds go to host memory. */
static struct window lean_window(const struct layout *layout, const struct ranges *needed,
                                 enum window_shape shape) {
  struct window flat = with_halo_room(layout, ranges_hull(needed).start, ranges_hull(needed).end);
  return shape == SHAPE_FLAT ? flat : smallest_window(layout, needed, flat);
}

void fit_window(struct layout *draft, int rank, const struct ranges *needed,
                enum window_shape shape, bool is_scarce) {
  struct part *part = &draft->parts[rank];
  if (window_covers(part->window, needed) && !(shape == SHAPE_FLAT && part->window.pitch))
    return;
  if (draft->rank_count == 1) {
    part->window = whole_window(draft);
    return;
  }
  int64_t old_bytes = window_bytes(part->window);
  struct ranges kept = {0};
  if (old_bytes > ranges_bytes(needed) / NEGLIGIBLE_WINDOW) {
    kept = window_ranges(part->window, (struct range){0, draft->size});
    part->growths = smaller(part->growths + 1, RESTLESS_GROWTHS);
  }
  ranges_add(&kept, needed);
  bool may_pitch = shape == SHAPE_SMALLEST || (shape == SHAPE_FLAT_IF_NEW && part->window.rows);
  struct window window = roomy_flat_window(draft, part, ranges_hull(&kept));
  part->window = may_pitch && part->growths < RESTLESS_GROWTHS
                     ? smallest_window(draft, &kept, window)
                     : window;
  ranges_free(&kept);
  if (!is_scarce || !needed->count)
    return;
  struct window lean = lean_window(draft, needed, shape);
  if (window_bytes(part->window) > larger(old_bytes, window_bytes(lean)) / 4 * 5) {
    part->window = lean;
    part->growths = 0;
  }
}
