#include "section.h"

#include "support/box.h"
#include "support/integers.h"

enum { SMALL_TRIALS = 48, MAX_PIECES = 1 << 12, MAX_KEPT_CONSTANT = 64, ADDRESS_BITS = 60 };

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

static bool is_set_within(const struct symbol *symbol, const void *loop) {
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
  return formula_any(formula, is_set_within, loop) ? NULL : formula;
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
  while (loop && !section_any(&hull, is_set_within, loop) && !is_set_within(base, loop))
    loop = frame_loop(loop->parent);
  return loop;
}

/* Half of the trials keep every value small. In the others, a few values are large enough to pass
 * the constants in the source. */
static int64_t trial_value(const struct symbol *symbol, const void *context) {
  int trial = *(const int *)context;
  if (symbol->has_value && magnitude(symbol->value) <= MAX_KEPT_CONSTANT)
    return symbol->value;
  uint64_t random = hash_word(hash_word(hash_word(1, symbol->number), trial), 0);
  if (trial >= SMALL_TRIALS && random % 2)
    return (int64_t)((random >> 8) % (UINT64_C(1) << (6 + trial % 24)));
  return 1 + (int64_t)((random >> 8) % (trial % 2 ? 7 : 23));
}

struct tracer {
  int trial;
  bool too_large;
  int bits; /* for each dimension's index */
};

static int64_t value_of(struct tracer *tracer, const struct formula *formula) {
  int64_t value;
  tracer->too_large |= !formula_evaluate(formula, trial_value, &tracer->trial, &value) ||
                       magnitude(value) >> (tracer->bits - 2);
  return tracer->too_large ? 0 : value;
}

static int64_t stride_of(const struct tracer *tracer, const struct section *section,
                         int dimension) {
  return INT64_C(1) << (tracer->bits * (section->rank - 1 - dimension));
}

static void add_axis(struct box *box, int64_t stride, int64_t count) {
  if (count <= 0)
    box->bytes = 0;
  if (count <= 1 || !stride)
    return;
  box->start += smaller(stride, 0) * (count - 1);
  box->axes[box->axis_count++] = (struct box_axis){magnitude(stride), count};
}

static bool varies_within(const struct formula *formula, struct sweep sweep) {
  for (const struct frame *frame = sweep.frame; frame != sweep.outer; frame = frame->parent)
    if (frame->kind == FRAME_LOOP && formula_any(formula, is_set_within, frame))
      return true;
  return !formula;
}

/* Makes an axis of the loop, and leaves the section at its first iteration. */
static bool add_loop(struct tracer *tracer, struct box *box, struct sweep *sweep,
                     const struct frame *loop, bool must) {
  if (!loop->counter || (!must && !section_uses(&sweep->section, loop->counter)))
    return !must;
  const struct formula *span = formula_subtract(loop->limit, loop->first);
  if (varies_within(span, *sweep) || varies_within(loop->step, *sweep) ||
      box->axis_count + MAX_RANK >= BOX_MAX_AXES)
    return false;
  int64_t step = larger(value_of(tracer, loop->step), 1), stride = 0;
  int64_t count = divide_up(value_of(tracer, span) * (loop->descends ? -1 : 1), step);
  for (int i = 0; i < sweep->section.rank; i++) {
    struct extent *extent = &sweep->section.extents[i];
    const struct formula *slope = formula_slope(extent->first, loop->counter);
    if (varies_within(slope, *sweep) ||
        !formula_equal(slope, formula_slope(extent->end, loop->counter)))
      return false;
    wide move = (wide)value_of(tracer, slope) * step;
    tracer->too_large |= wide_max(move, -move) * larger(count, 1) >> (tracer->bits - 3) != 0;
    stride += tracer->too_large ? 0 : (int64_t)move * stride_of(tracer, &sweep->section, i);
    const struct formula *shift =
        formula_multiply(slope, formula_subtract(loop->first, formula_symbol(loop->counter)));
    *extent = (struct extent){formula_add(extent->first, shift), formula_add(extent->end, shift)};
  }
  add_axis(box, loop->descends ? -stride : stride, count);
  return true;
}

static bool trace(struct tracer *tracer, struct box *box, struct sweep sweep, bool must) {
  *box = (struct box){.bytes = 1};
  for (const struct frame *frame = sweep.frame; frame != sweep.outer; frame = frame->parent)
    if (frame->kind == FRAME_LOOP && !add_loop(tracer, box, &sweep, frame, must))
      return false;
  for (int i = 0; i < sweep.section.rank; i++) {
    struct extent extent = sweep.section.extents[i];
    if (varies_within(extent.first, sweep) || varies_within(extent.end, sweep))
      return false;
    int64_t first = value_of(tracer, extent.first), stride = stride_of(tracer, &sweep.section, i);
    box->start += first * stride;
    add_axis(box, stride, value_of(tracer, extent.end) - first);
  }
  return true;
}

enum verdict sweep_set(struct sweep sweep, int trial, bool must, struct ranges *set) {
  *set = (struct ranges){0};
  if (!sweep.section.rank || !section_is_known(&sweep.section))
    return SET_UNKNOWN;
  struct tracer tracer = {trial, .bits = ADDRESS_BITS / sweep.section.rank};
  struct box box;
  if (!trace(&tracer, &box, sweep, must))
    return must || sweep.frame == sweep.outer
               ? SET_UNKNOWN
               : sweep_set((struct sweep){.section = sweep_hull(sweep)}, trial, false, set);
  bool exact = !tracer.too_large;
  if (exact && box.bytes)
    *set = box_ranges(box, box_hull(&box), MAX_PIECES, &exact);
  return exact ? SET_FOUND : SET_TOO_LARGE;
}

/* Keeps or removes the part of `rest` that is in the sweep. Returns false if that is too large. */
static bool cut(struct ranges *rest, struct sweep sweep, int trial, bool keeps) {
  struct ranges set;
  enum verdict verdict = sweep_set(sweep, trial, !keeps, &set);
  if (verdict == SET_FOUND) {
    struct ranges result = (keeps ? ranges_intersection : ranges_difference)(rest, &set);
    ranges_free(rest);
    *rest = result;
  }
  ranges_free(&set);
  return verdict != SET_TOO_LARGE;
}

/* A trial that is too large to work out says nothing, so enough others must. */
bool sweep_is_covered(struct sweep inner, sweeps limits, sweeps covers) {
  int settled = 0;
  for (int trial = 0; trial < TRIALS; trial++) {
    struct ranges rest = ranges_of((struct range){-(INT64_C(1) << 62) + 1, INT64_C(1) << 62});
    bool fits = cut(&rest, inner, trial, true);
    EACH (limit, limits)
      fits = fits && cut(&rest, *limit, trial, true);
    EACH (cover, covers)
      fits = fits && (!rest.count || cut(&rest, *cover, trial, false));
    bool is_left = rest.count;
    ranges_free(&rest);
    if (fits && is_left)
      return false;
    settled += fits;
  }
  return settled >= SMALL_TRIALS / 2;
}

bool section_holds(struct section outer, struct section inner) {
  struct sweep cover = {.section = outer};
  return section_equal(&outer, &inner) ||
         (outer.rank == inner.rank &&
          sweep_is_covered((struct sweep){.section = inner}, (sweeps){0}, (sweeps){&cover, 1, 1}));
}

bool sweeps_are_apart(struct sweep a, struct sweep b) {
  return a.section.rank == b.section.rank && sweep_is_covered(a, (sweeps){&b, 1, 1}, (sweeps){0});
}
