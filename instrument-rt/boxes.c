/* Runs of one length at even steps fold into a box, such boxes fold again, and so on, in one pass.
 * Each level keeps a box open for each of a few shapes, since the faces of an array take turns. */
#include "boxes.h"

#include "support/integers.h"

#include <string.h>

enum { OPEN_SHAPES = 8 };

struct folder {
  struct boxes *boxes;
  /* An open box of level n has n + 1 axes, the last of which is growing. */
  struct box open[MOST_AXES][OPEN_SHAPES];
  int open_count[MOST_AXES];
};

static void emit(struct boxes *boxes, struct box box) {
  int kept = 0;
  for (int i = 0; i < box.axis_count; i++)
    if (box.axes[i].count > 1)
      box.axes[kept++] = box.axes[i];
  box.axis_count = kept;
  if (boxes->count < MOST_BOXES)
    boxes->items[boxes->count++] = box;
  else
    boxes->is_coarse = true;
}

static bool has_shape(const struct box *open, const struct box *box) {
  return open->bytes == box->bytes &&
         memcmp(open->axes, box->axes, box->axis_count * sizeof *box->axes) == 0;
}

static bool extend(struct box *open, const struct box *box) {
  struct box_axis *axis = &open->axes[box->axis_count];
  int64_t distance = box->start - open->start;
  if (distance <= 0 || (axis->count > 1 && distance != axis->count * axis->stride))
    return false;
  *axis = (struct box_axis){distance / axis->count, axis->count + 1};
  return true;
}

static void fold(struct folder *folder, struct box box);

static void close_box(struct folder *folder, int level, int place) {
  struct box *open = folder->open[level], closed = open[place];
  memmove(open + place, open + place + 1, (--folder->open_count[level] - place) * sizeof *open);
  fold(folder, closed);
}

static void fold(struct folder *folder, struct box box) {
  int level = box.axis_count, place = 0;
  if (level == MOST_AXES) {
    emit(folder->boxes, box);
    return;
  }
  struct box *open = folder->open[level];
  while (place < folder->open_count[level] && !has_shape(&open[place], &box))
    place++;
  if (place < folder->open_count[level] && extend(&open[place], &box))
    return;
  if (place < folder->open_count[level] || place == OPEN_SHAPES)
    close_box(folder, level, place % OPEN_SHAPES);
  box.axes[box.axis_count++] = (struct box_axis){0, 1};
  open[folder->open_count[level]++] = box;
}

/* The runs that start in one part of the hull become one box. */
static void coarsen(const struct byteset *set, struct range hull, struct boxes *boxes) {
  int64_t part_bytes = divide_up(range_bytes(hull), MOST_BOXES), latest_part = 0;
  boxes->count = 0;
  FOR_EACH_RUN (run, set) {
    int64_t part = (run.start - hull.start) / part_bytes;
    if (!boxes->count || part != latest_part)
      boxes->items[boxes->count++] = (struct box){.start = run.start};
    boxes->items[boxes->count - 1].bytes = run.end - boxes->items[boxes->count - 1].start;
    latest_part = part;
  }
}

void boxes_describe(const struct byteset *set, struct boxes *boxes) {
  struct folder folder = {.boxes = boxes};
  struct range hull = {0};
  boxes->bytes = boxes->count = 0;
  boxes->is_coarse = false;
  FOR_EACH_RUN (run, set) {
    hull = range_hull(hull, run);
    boxes->bytes += range_bytes(run);
    if (!boxes->is_coarse)
      fold(&folder, (struct box){.start = run.start, .bytes = range_bytes(run)});
  }
  for (int level = 0; level < MOST_AXES; level++)
    while (folder.open_count[level])
      close_box(&folder, level, 0);
  if (boxes->is_coarse)
    coarsen(set, hull, boxes);
}
