/* A cell stands for a block of elements, and takes the shade of the most telling of them, so one
 * needed element in a million still shows. The cost is one pass over the rows. */
#include "report/drawing.h"

#include "support/integers.h"

#include <inttypes.h>
#include <stdlib.h>

const struct shade_words shade_words[SHADES] = {[SHADE_IDLE] = {"idle", "neither"},
                                                [SHADE_WASTED] = {"wasted", "moved, not needed"},
                                                [SHADE_MIXED] = {"mixed", "some of each"},
                                                [SHADE_USED] = {"used", "moved and needed"},
                                                [SHADE_MISSING] = {"missing", "needed, not moved"}};

enum { AXES = 3, LAST_AXIS = AXES - 1, STRIP_CELLS = 100, PLANE_CELLS = 48, SOLID_CELLS = 24 };

/* The array has three axes: ones in front of fewer, and its outer dimensions as one if more. */
struct view {
  int64_t extents[AXES], element_bytes;
  int down, across; /* axes */
  int64_t cells[AXES];
  unsigned char *seen; /* for each cell, a bit for each shade */
};

static int64_t cell_along(const struct view *view, int axis, int64_t index) {
  return (int64_t)((wide)index * view->cells[axis] / view->extents[axis]);
}

static void mark_run(struct view *view, int64_t row, int64_t first, int64_t last,
                     enum shade shade) {
  int64_t index[AXES] = {row / view->extents[1], row % view->extents[1], first};
  unsigned char *line =
      view->seen + cell_along(view, view->down, index[view->down]) * view->cells[view->across];
  int64_t from = cell_along(view, view->across, index[view->across]);
  int64_t to = view->across == LAST_AXIS ? cell_along(view, LAST_AXIS, last) : from;
  for (int64_t cell = from; cell <= to; cell++)
    line[cell] |= 1u << shade;
}

static void mark(struct view *view, const struct ranges *bytes, enum shade shade) {
  int64_t length = view->extents[LAST_AXIS], all = view->extents[0] * view->extents[1] * length;
  for (size_t i = 0; i < bytes->count; i++) {
    int64_t first = larger(0, bytes->items[i].start / view->element_bytes);
    int64_t end = smaller(all, divide_up(bytes->items[i].end, view->element_bytes));
    for (int64_t row = first / length; first < end; first = ++row * length)
      mark_run(view, row, first - row * length, smaller(end - row * length, length) - 1, shade);
  }
}

static enum shade shade_of(unsigned seen) {
  if (seen >> SHADE_MISSING & 1)
    return SHADE_MISSING;
  if (seen >> SHADE_USED & 1)
    return seen >> SHADE_WASTED & 1 ? SHADE_MIXED : SHADE_USED;
  return seen ? SHADE_WASTED : SHADE_IDLE;
}

static void put_path(FILE *out, const struct view *view, enum shade shade) {
  int64_t columns = view->cells[view->across];
  bool is_open = false;
  for (int64_t y = 0; y < view->cells[view->down]; y++)
    for (int64_t x = 0; x < columns; x++) {
      int64_t start = x;
      while (x < columns && shade_of(view->seen[y * columns + x]) == shade)
        x++;
      if (x == start)
        continue;
      if (!is_open)
        fprintf(out, "<path class=\"%s\" d=\"", shade_words[shade].class);
      is_open = true;
      fprintf(out, "M%" PRId64 " %" PRId64 "H%" PRId64 "v1H%" PRId64 "z", start, y, x, start);
    }
  if (is_open)
    fprintf(out, "\"><title>%s</title></path>", shade_words[shade].meaning);
}

/* Such as [↓][·][→]: where each subscript grows, and which is seen end on. */
static void put_axes(FILE *out, const struct view *view, size_t dimensions) {
  for (int axis = dimensions < AXES ? AXES - (int)dimensions : 0; axis < AXES; axis++)
    fprintf(out, "[%s]", axis == view->across ? "→" : axis == view->down ? "↓" : "·");
}

static void draw_view(FILE *out, struct view view, const struct ranges sets[SHADES],
                      size_t dimensions) {
  int64_t rows = view.cells[view.down], columns = view.cells[view.across];
  view.seen = allocate(rows * columns, 1);
  for (int shade = 0; shade < SHADES; shade++)
    mark(&view, &sets[shade], shade);
  fprintf(
      out,
      "<figure><svg role=\"img\" aria-label=\"moved and needed elements\" viewBox=\"0 0 %" PRId64
      " %" PRId64 "\" preserveAspectRatio=\"none\">",
      columns, rows);
  for (int shade = 0; shade < SHADES; shade++)
    put_path(out, &view, shade);
  fputs("</svg><figcaption>", out);
  if (dimensions > 1)
    put_axes(out, &view, dimensions);
  else
    fprintf(out, "<span>0</span><span>%" PRId64 "</span>", view.extents[LAST_AXIS] - 1);
  fputs("</figcaption></figure>", out);
  free(view.seen);
}

static struct view view_of(const struct picture *picture) {
  struct view view = {{1, 1, 1}, larger(picture->element_bytes, 1), 1, LAST_AXIS, {0}, NULL};
  int64_t count = (int64_t)picture->extents.count;
  for (int64_t i = 0; i < count; i++)
    view.extents[larger(0, AXES - count + i)] *= larger(picture->extents.items[i], 1);
  for (int axis = 0; axis < AXES; axis++)
    view.cells[axis] = smaller(view.extents[axis], count < 2    ? STRIP_CELLS
                                                   : count == 2 ? PLANE_CELLS
                                                                : SOLID_CELLS);
  return view;
}

void draw_leg(FILE *out, const struct picture *picture, const struct leg *leg) {
  const struct ranges *moved = &leg->moved, *needed = &leg->needed;
  struct ranges sets[SHADES] = {[SHADE_WASTED] = ranges_difference(moved, needed),
                                [SHADE_USED] = ranges_intersection(moved, needed),
                                [SHADE_MISSING] = ranges_difference(needed, moved)};
  size_t dimensions = picture->extents.count;
  struct view view = view_of(picture);
  fprintf(out, "<div class=\"views %s\">",
          dimensions < 2    ? "strip"
          : dimensions == 2 ? "plane"
                            : "solid");
  for (view.down = dimensions < AXES ? 1 : 0; view.down < LAST_AXIS; view.down++)
    for (view.across = view.down + 1; view.across < AXES; view.across++)
      draw_view(out, view, sets, dimensions);
  fputs("</div>", out);
  for (int shade = 0; shade < SHADES; shade++)
    ranges_free(&sets[shade]);
}
