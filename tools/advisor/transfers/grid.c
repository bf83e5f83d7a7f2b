#include "transfers/grid.h"

#include "model/cover.h"
#include "model/message_parts.h"

/* Without this premise, index 1 might be in the next row. */
enum { SHORTEST_SIDE = 4 };

struct grid {
  struct numbers shape; /* the first is not known */
  const struct access *accesses;
  struct section *sections; /* one for each of those */
};

static const struct formula *stride_in(const struct access *access, const struct frame *loop) {
  return loop->counter ? formula_slope(access->section.extents[0].first, loop->counter) : NULL;
}

/* The least stride of the access that is a multiple of `stride`, and larger. */
static const struct formula *next_stride(const struct access *access,
                                         const struct formula *stride) {
  const struct formula *least = NULL;
  for (const struct frame *loop = access->position.frame; loop; loop = loop->parent) {
    const struct formula *own = stride_in(access, loop);
    if (formula_sign(formula_plus(formula_quotient(own, stride), -1)) > 0 &&
        (!least || formula_quotient(least, own)))
      least = own;
  }
  return least;
}

static struct numbers shape_from(const struct access *access) {
  const struct formula *sides[MAX_RANK], *stride = formula_constant(1), *next;
  int count = 0;
  for (; count < MAX_RANK - 1 && (next = next_stride(access, stride)); stride = next)
    sides[count++] = formula_quotient(next, stride);
  struct numbers shape = {.count = 1};
  while (count)
    shape.values[shape.count++] = sides[--count];
  return shape;
}

/* A side that changes in a loop would give one element different subscripts in its iterations. */
static bool is_steady(const struct numbers *shape, const struct frame *frame) {
  for (const struct frame *loop = frame_loop(frame); loop; loop = frame_loop(loop->parent))
    for (int d = 1; d < shape->count; d++)
      if (formula_any(shape->values[d], symbol_varies_in, loop))
        return false;
  return true;
}

/* The second dimension is empty unless the side is long enough, which makes that a premise. */
static bool lies_within(struct extent extent, const struct formula *side,
                        const struct frame *frame) {
  struct extent premise = {formula_constant(SHORTEST_SIDE - 1), side};
  int64_t length;
  if (formula_is_constant(side, &length))
    premise = (struct extent){formula_constant(0), formula_constant(1)};
  struct sweep row = {.section = {2, {{formula_constant(0), side}, premise}}};
  return sweep_is_covered((struct sweep){{2, {extent, premise}}, frame, NULL}, (sweeps){0},
                          (sweeps){&row, 1, 1});
}

/* Long division may be one out in each dimension; `carries` has a ternary digit for each. */
static struct section element_at(const struct numbers *shape, const struct formula *index,
                                 int carries) {
  static const int64_t CARRY[] = {0, -1, 1};
  struct section section = {.rank = shape->count};
  for (int d = shape->count - 1; d > 0; d--, carries /= 3) {
    const struct formula *rows =
        formula_plus(formula_whole_part(index, shape->values[d]), CARRY[carries % 3]);
    section.extents[d].first = formula_subtract(index, formula_multiply(rows, shape->values[d]));
    index = rows;
  }
  section.extents[0].first = index;
  for (int d = 0; d < section.rank; d++)
    section.extents[d].end = formula_plus(section.extents[d].first, 1);
  return section;
}

static struct section unflatten(const struct numbers *shape, const struct formula *start,
                                const struct layout *layout, const struct frame *frame) {
  int choices = 1;
  for (int d = 1; d < shape->count; d++)
    choices *= 3;
  for (int carries = 0; carries < choices; carries++) {
    struct section section = element_at(shape, start, carries);
    for (int i = 0; i < layout->axis_count; i++)
      section_add_axis(&section, shape, layout->axes[i]);
    bool fits = section_is_known(&section);
    for (int d = section.rank - 1; fits && d > 0; d--)
      fits = lies_within(section.extents[d], shape->values[d], frame);
    if (fits)
      return section;
  }
  return (struct section){0};
}

struct section grid_section(const struct grid *grid, struct section flat,
                            const struct frame *frame) {
  if (flat.rank != 1 || !section_is_known(&flat))
    return (struct section){0};
  struct extent run = flat.extents[0];
  struct axis axis = {formula_constant(0), formula_subtract(run.end, run.first),
                      formula_constant(1), true};
  return unflatten(&grid->shape, run.first, &(struct layout){.axis_count = 1, .axes = {axis}},
                   frame);
}

struct section grid_access(const struct grid *grid, const struct access *access) {
  return access->section.rank ? grid->sections[access - grid->accesses] : access->section;
}

bool grid_has_rows(const struct grid *grid, struct section section) {
  for (int d = 1; d < section.rank; d++)
    if (!formula_equal(section.extents[d].first, formula_constant(0)) ||
        !formula_equal(section.extents[d].end, grid->shape.values[d]))
      return false;
  return true;
}

static bool is_flat_in(const struct family *family, const struct access *access) {
  return access->section.rank == 1 && family_has(family, access->base);
}

static struct section locate(const struct grid *grid, const struct access *access) {
  const struct frame *frame = access->position.frame;
  struct section section = access->layout
                               ? unflatten(&grid->shape, access->start, access->layout, frame)
                               : grid_section(grid, access->section, frame);
  for (int d = 0; d < section.rank; d++)
    side_note_limits(&pointer_sides(access->base)[d], frame, section.extents[d].first);
  return section;
}

const struct grid *grid_find(const struct family *family) {
  const struct model *model = family->model;
  struct grid grid = {.shape.count = 1, .accesses = model->accesses.items};
  EACH (access, model->accesses) {
    if (!access->construct || !is_flat_in(family, access))
      continue;
    struct numbers shape = shape_from(access);
    if (shape.count > grid.shape.count && is_steady(&shape, access->position.frame))
      grid.shape = shape;
  }
  if (grid.shape.count == 1)
    return NULL;
  grid.sections = pool_allocate(model->accesses.count, sizeof *grid.sections);
  EACH (access, model->accesses)
    if (is_flat_in(family, access))
      grid.sections[access - grid.accesses] = locate(&grid, access);
  return pool_copy(&grid, sizeof grid);
}
