#include "model/section.h"

bool frame_holds(const struct frame *outer, const struct frame *inner) {
  while (inner && inner != outer)
    inner = inner->parent;
  return inner == outer;
}

const struct frame *frame_common(const struct frame *a, const struct frame *b) {
  while (!frame_holds(a, b))
    a = a->parent;
  return a;
}

const struct frame *frame_loop(const struct frame *frame) {
  while (frame && frame->kind != FRAME_LOOP)
    frame = frame->parent;
  return frame;
}

bool frame_is_certain(const struct frame *frame, const struct frame *outer) {
  for (; frame != outer; frame = frame->parent)
    if (frame->kind == FRAME_BRANCH || frame->is_cut || frame->is_stray)
      return false;
  return !outer || !outer->is_tangled;
}

bool frame_is_straight(const struct frame *frame, const struct frame *outer) {
  return frame_is_certain(frame, outer) && frame_loop(frame) == frame_loop(outer);
}

bool may_precede(struct position a, struct position b) {
  const struct frame *common = frame_common(a.frame, b.frame);
  return a.order < b.order || !common || frame_loop(common);
}

bool section_is_known(const struct section *section) {
  for (int i = 0; i < section->rank; i++)
    if (!section->extents[i].first || !section->extents[i].end)
      return false;
  return section->rank;
}

static bool section_any(const struct section *section,
                        bool (*test)(const struct symbol *, const void *), const void *context) {
  for (int i = 0; i < section->rank; i++)
    if (formula_any(section->extents[i].first, test, context) ||
        formula_any(section->extents[i].end, test, context))
      return true;
  return false;
}

bool section_uses(const struct section *section, const struct symbol *symbol) {
  for (int i = 0; i < section->rank; i++)
    if (formula_uses(section->extents[i].first, symbol) ||
        formula_uses(section->extents[i].end, symbol))
      return true;
  return false;
}

bool section_equal(const struct section *a, const struct section *b) {
  for (int i = 0; i < a->rank; i++)
    if (!formula_equal(a->extents[i].first, b->extents[i].first) ||
        !formula_equal(a->extents[i].end, b->extents[i].end))
      return false;
  return a->rank && a->rank == b->rank;
}

static bool is_beyond(const struct formula *first, const struct formula *end, int64_t gap) {
  int64_t distance;
  return formula_offset(first, end, &distance) && distance > gap;
}

bool section_merge(struct section *a, const struct section *b, int64_t gap) {
  struct section merged = *a;
  for (int i = 0; i < a->rank; i++) {
    struct extent *x = &merged.extents[i], y = b->extents[i];
    int64_t first, end;
    if (!formula_offset(y.first, x->first, &first) || !formula_offset(y.end, x->end, &end) ||
        is_beyond(y.first, x->end, gap) || is_beyond(x->first, y.end, gap))
      return false;
    *x = (struct extent){first < 0 ? y.first : x->first, end > 0 ? y.end : x->end};
  }
  *a = merged;
  return true;
}

bool symbol_varies_in(const struct symbol *symbol, const void *loop) {
  return symbol->frame && !symbol->has_value && frame_holds(loop, symbol->frame);
}

static const struct formula *counter_end(const struct frame *loop, bool is_greatest) {
  if (is_greatest == loop->descends)
    return loop->first;
  return formula_plus(loop->limit, loop->descends ? 1 : -1);
}

static const struct formula *extreme(const struct formula *formula, const struct frame *loop,
                                     bool is_greatest) {
  if (loop->counter && formula_uses(formula, loop->counter)) {
    const struct formula *slope = formula_slope(formula, loop->counter);
    int sign = formula_sign(slope);
    const struct formula *move = formula_subtract(counter_end(loop, is_greatest == (sign > 0)),
                                                  formula_symbol(loop->counter));
    formula = sign ? formula_add(formula, formula_multiply(slope, move)) : NULL;
  }
  return formula_any(formula, symbol_varies_in, loop) ? NULL : formula;
}

struct section sweep_hull(struct sweep sweep) {
  struct section *section = &sweep.section;
  for (const struct frame *frame = sweep.frame; frame != sweep.outer; frame = frame->parent)
    for (int i = 0; frame->kind == FRAME_LOOP && i < section->rank; i++)
      section->extents[i] = (struct extent){extreme(section->extents[i].first, frame, false),
                                            extreme(section->extents[i].end, frame, true)};
  return section_is_known(section) ? *section : (struct section){0};
}

const struct frame *sweep_level(struct sweep sweep, struct symbol *base) {
  struct section hull = sweep_hull(sweep);
  const struct frame *loop = frame_loop(sweep.outer);
  while (loop && !section_any(&hull, symbol_varies_in, loop) && !symbol_varies_in(base, loop))
    loop = frame_loop(loop->parent);
  return loop;
}
