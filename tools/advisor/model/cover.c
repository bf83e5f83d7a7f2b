/* An element of the inner sweep is a point whose loop indices obey some inequalities. A cover holds
 * it if other inequalities hold, once the iteration that would reach it has been guessed. The proof
 * shows that those of all the guesses cannot fail together. A bad guess costs only a proof. */
#include "model/cover.h"

#include "algebra/inequalities.h"
#include "support/integers.h"

#include <stdlib.h>

enum {
  MAX_LOOPS = 8,
  MAX_GUESSED_LOOPS = 3,
  MAX_QUESTIONS = 4000,   /* to the solver, in one proof */
  MAX_KEPT_CONSTANT = 64, /* a larger one is a size that the user may well change */
};

/* A loop whose index goes from 0 while `step` times it is less than `span`. */
struct axis {
  struct symbol *index;
  const struct formula *step, *span;
};

/* A sweep in terms of symbols of its own, so that two sweeps of one loop are independent. */
struct nest {
  struct section section;
  int count;
  struct axis axes[MAX_LOOPS]; /* outermost first */
  bool is_exact;               /* or else it may have more elements than the sweep */
};

struct proof {
  inequalities given;
  LIST(inequalities) cases; /* the point is covered if all of any one hold */
  const struct formula *point[MAX_RANK];
  int rank, questions;
  size_t unknowns;
};

struct renaming {
  struct proof *proof;
  const struct frame *loop; /* the outermost that is swept */
  LIST(struct replacement) known;
};

/* Proofs share these, so that the list of quotients stays short. */
static struct symbol *new_unknown(struct proof *proof) {
  static symbols pool;
  if (proof->unknowns == pool.count)
    PUSH(pool, symbol_new("", SYMBOL_NUMBER, NULL));
  return pool.items[proof->unknowns++];
}

static const struct formula *rename_symbol(struct symbol *symbol, void *context) {
  struct renaming *renaming = context;
  EACH (known, renaming->known)
    if (known->symbol == symbol)
      return known->value;
  if (symbol->has_value && magnitude(symbol->value) <= MAX_KEPT_CONSTANT)
    return formula_constant(symbol->value);
  if (!renaming->loop || !symbol_varies_in(symbol, renaming->loop))
    return formula_symbol(symbol);
  struct replacement own = {symbol, formula_symbol(new_unknown(renaming->proof))};
  PUSH(renaming->known, own);
  return own.value;
}

static const struct formula *renamed(struct renaming *renaming, const struct formula *formula) {
  return formula_map(formula, rename_symbol, renaming);
}

static const struct formula *loop_span(const struct frame *loop) {
  return loop->descends ? formula_subtract(loop->first, loop->limit)
                        : formula_subtract(loop->limit, loop->first);
}

static void add_axes(struct nest *nest, struct renaming *renaming, const struct frame *frame,
                     const struct frame *outer) {
  if (frame == outer)
    return;
  if (frame->kind == FRAME_LOOP)
    renaming->loop = frame;
  add_axes(nest, renaming, frame->parent, outer);
  if (frame->kind != FRAME_LOOP)
    return;
  if (!frame->counter || nest->count == MAX_LOOPS) {
    nest->is_exact = false;
    return;
  }
  struct axis axis = {new_unknown(renaming->proof), renamed(renaming, frame->step),
                      renamed(renaming, loop_span(frame))};
  const struct formula *counter = (frame->descends ? formula_subtract : formula_add)(
      renamed(renaming, frame->first), formula_multiply(axis.step, formula_symbol(axis.index)));
  nest->axes[nest->count++] = axis;
  PUSH(renaming->known, (struct replacement){frame->counter, counter});
}

static struct nest nest_of(struct proof *proof, struct sweep sweep) {
  struct nest nest = {sweep.section, .is_exact = true};
  struct renaming renaming = {.proof = proof};
  add_axes(&nest, &renaming, sweep.frame, sweep.outer);
  for (int i = 0; i < nest.section.rank; i++) {
    struct extent *extent = &nest.section.extents[i];
    *extent = (struct extent){renamed(&renaming, extent->first), renamed(&renaming, extent->end)};
  }
  nest.is_exact &= renaming.known.count == (size_t)nest.count;
  pool_free(renaming.known.items);
  return nest;
}

/* At least 0 if `low` is below `high`. */
static const struct formula *gap(const struct formula *low, const struct formula *high) {
  return formula_plus(formula_subtract(high, low), -1);
}

static const struct formula *axis_room(struct axis axis) {
  return gap(formula_multiply(axis.step, formula_symbol(axis.index)), axis.span);
}

/* The size of a stride, or null if its sign is not known. */
static const struct formula *unsigned_part(const struct formula *stride) {
  int sign = formula_sign(stride);
  return sign ? formula_multiply(formula_constant(sign), stride) : NULL;
}

/* The solver does not multiply, so it is given each bound times the index's stride too. */
static void assume_axis(struct proof *proof, const struct nest *nest, struct axis axis) {
  const struct formula *bounds[] = {formula_symbol(axis.index), axis_room(axis)};
  int64_t constant;
  PUSH(proof->given, bounds[0]);
  PUSH(proof->given, bounds[1]);
  for (int i = 0; i < nest->section.rank; i++) {
    const struct formula *stride =
        unsigned_part(formula_slope(nest->section.extents[i].first, axis.index));
    if (!stride || formula_is_constant(stride, &constant))
      continue;
    PUSH(proof->given, formula_multiply(stride, bounds[0]));
    PUSH(proof->given, formula_multiply(stride, bounds[1]));
  }
}

/* The first sweep that is known says where the point is. */
static void assume_within(struct proof *proof, struct sweep sweep) {
  if (!section_is_known(&sweep.section) || (proof->rank && proof->rank != sweep.section.rank))
    return;
  struct nest nest = nest_of(proof, sweep);
  if (!section_is_known(&nest.section))
    return;
  for (int i = 0; i < nest.count; i++)
    assume_axis(proof, &nest, nest.axes[i]);
  for (int i = 0; i < nest.section.rank; i++) {
    struct extent extent = nest.section.extents[i];
    int64_t length;
    if (!proof->rank)
      proof->point[i] = formula_offset(extent.end, extent.first, &length) && length == 1
                            ? extent.first
                            : formula_add(extent.first, formula_symbol(new_unknown(proof)));
    PUSH(proof->given, formula_subtract(proof->point[i], extent.first));
    PUSH(proof->given, gap(proof->point[i], extent.end));
  }
  proof->rank = nest.section.rank;
}

/* A sweep inside a loop is only reached while that loop's counter is in its range. */
static void assume_running(struct proof *proof, const struct frame *frame) {
  struct renaming renaming = {.proof = proof};
  for (const struct frame *loop = frame_loop(frame); loop; loop = frame_loop(loop->parent)) {
    if (!loop->counter)
      continue;
    const struct formula *counter = formula_symbol(loop->counter);
    const struct formula *done = loop->descends ? formula_subtract(loop->first, counter)
                                                : formula_subtract(counter, loop->first);
    PUSH(proof->given, renamed(&renaming, done));
    PUSH(proof->given, renamed(&renaming, gap(done, loop_span(loop))));
  }
}

/* Fixes an axis's index, and removes the axis. */
static void nest_fix(struct nest *nest, int axis, const struct formula *value) {
  struct replacement choice = {nest->axes[axis].index, value};
  for (nest->count--; axis < nest->count; axis++)
    nest->axes[axis] = nest->axes[axis + 1];
  for (int i = 0; i < nest->count; i++) {
    nest->axes[i].step = formula_replace(nest->axes[i].step, choice);
    nest->axes[i].span = formula_replace(nest->axes[i].span, choice);
  }
  for (int i = 0; i < nest->section.rank; i++) {
    struct extent *extent = &nest->section.extents[i];
    *extent = (struct extent){formula_replace(extent->first, choice),
                              formula_replace(extent->end, choice)};
  }
}

static bool extent_uses(struct extent extent, const struct symbol *symbol) {
  return formula_uses(extent.first, symbol) || formula_uses(extent.end, symbol);
}

/* The one dimension that depends on the axis, or -1 if there is none or more does. */
static int own_dimension(const struct nest *nest, int axis) {
  const struct symbol *index = nest->axes[axis].index;
  int dimension = -1, uses = 0;
  for (int i = 0; i < nest->section.rank; i++)
    if (extent_uses(nest->section.extents[i], index))
      dimension = i, uses++;
  for (int i = 0; i < nest->count; i++)
    uses += formula_uses(nest->axes[i].span, index) || formula_uses(nest->axes[i].step, index);
  return uses == 1 ? dimension : -1;
}

/* An axis whose pieces lie end to end makes one longer piece. */
static bool join_pieces(struct nest *nest, int axis) {
  int dimension = own_dimension(nest, axis);
  if (dimension < 0)
    return false;
  struct axis own = nest->axes[axis];
  struct extent *extent = &nest->section.extents[dimension];
  const struct formula *stride = formula_slope(extent->first, own.index);
  const struct formula *length = formula_subtract(extent->end, extent->first);
  const struct formula *unit = formula_whole_part(length, own.step);
  if (!formula_equal(unsigned_part(stride), length) ||
      !formula_equal(formula_multiply(unit, own.step), length))
    return false;
  nest_fix(nest, axis, formula_constant(0));
  const struct formula *total = formula_multiply(unit, own.span);
  if (formula_sign(stride) > 0)
    extent->end = formula_add(extent->first, total);
  else
    extent->first = formula_subtract(extent->end, total);
  return true;
}

struct lead {
  int axis, dimension;
  const struct formula *stride; /* null if no subscript is linear in any index */
};

/* Indices are guessed as digits are: that with the longest stride first. */
static struct lead longest_stride(const struct nest *nest) {
  struct lead best = {0};
  for (int axis = 0; axis < nest->count; axis++)
    for (int i = 0; i < nest->section.rank; i++) {
      const struct formula *stride =
          formula_slope(nest->section.extents[i].first, nest->axes[axis].index);
      if (formula_sign(stride) &&
          (!best.stride ||
           formula_sign(formula_subtract(unsigned_part(stride), unsigned_part(best.stride))) > 0))
        best = (struct lead){axis, i, stride};
    }
  return best;
}

static void add_case(struct proof *proof, const struct nest *nest, inequalities conditions) {
  inequalities own = {0};
  EACH (condition, conditions)
    PUSH(own, *condition);
  for (int i = 0; i < proof->rank; i++) {
    PUSH(own, formula_subtract(proof->point[i], nest->section.extents[i].first));
    PUSH(own, gap(proof->point[i], nest->section.extents[i].end));
  }
  PUSH(proof->cases, own);
}

static void guess_iterations(struct proof *proof, struct nest nest, inequalities conditions);

static void guess(struct proof *proof, struct nest nest, int axis, const struct formula *value,
                  inequalities conditions) {
  struct replacement choice = {nest.axes[axis].index, value};
  inequalities own = {0};
  EACH (condition, conditions)
    PUSH(own, formula_replace(*condition, choice));
  PUSH(own, value);
  PUSH(own, formula_replace(axis_room(nest.axes[axis]), choice));
  nest_fix(&nest, axis, value);
  guess_iterations(proof, nest, own);
  pool_free(own.items);
}

static void guess_iterations(struct proof *proof, struct nest nest, inequalities conditions) {
  if (!nest.count) {
    add_case(proof, &nest, conditions);
    return;
  }
  struct lead lead = longest_stride(&nest);
  if (!lead.stride) {
    guess(proof, nest, 0, formula_constant(0), conditions);
    return;
  }
  struct nest start = nest;
  while (start.count)
    nest_fix(&start, start.count - 1, formula_constant(0));
  const struct formula *distance =
      formula_subtract(proof->point[lead.dimension], start.section.extents[lead.dimension].first);
  const struct formula *whole = formula_whole_part(distance, lead.stride);
  guess(proof, nest, lead.axis, whole, conditions);
  if (formula_equal(formula_multiply(whole, lead.stride), distance) && nest.count == 1)
    return;
  guess(proof, nest, lead.axis, formula_plus(whole, -1), conditions);
  guess(proof, nest, lead.axis, formula_plus(whole, 1), conditions);
  int64_t constant;
  if (formula_is_constant(lead.stride, &constant) && constant > 1)
    guess(proof, nest, lead.axis, formula_divide(distance, '/', lead.stride), conditions);
}

static void add_cover(struct proof *proof, struct sweep cover) {
  if (cover.section.rank != proof->rank || !section_is_known(&cover.section))
    return;
  struct nest nest = nest_of(proof, cover);
  for (int axis = nest.count; axis-- > 0;)
    if (join_pieces(&nest, axis))
      axis = nest.count;
  int guessed = 0;
  for (int axis = 0; axis < nest.count; axis++)
    guessed += section_uses(&nest.section, nest.axes[axis].index);
  if (nest.is_exact && guessed <= MAX_GUESSED_LOOPS)
    guess_iterations(proof, nest, (inequalities){0});
}

static bool is_implied(struct proof *proof, const struct formula *claim) {
  return claim && proof->questions++ < MAX_QUESTIONS && inequalities_imply(&proof->given, claim);
}

static bool is_possible(struct proof *proof, inequalities conditions) {
  size_t count = proof->given.count;
  bool is_known = true;
  EACH (condition, conditions) {
    is_known &= *condition != NULL;
    PUSH(proof->given, *condition);
  }
  is_known =
      is_known && proof->questions++ < MAX_QUESTIONS && !inequalities_contradict(proof->given);
  proof->given.count = count;
  return is_known;
}

/* Whether some case from `first` on holds. If the first fails, then one of its conditions is the
 * first that does. */
static bool some_case_holds(struct proof *proof, size_t first) {
  while (first < proof->cases.count && !is_possible(proof, proof->cases.items[first]))
    first++;
  if (first == proof->cases.count)
    return false;
  size_t count = proof->given.count;
  bool holds = true;
  EACH (condition, proof->cases.items[first]) {
    if (!holds || is_implied(proof, *condition))
      continue;
    PUSH(proof->given, gap(*condition, formula_constant(0)));
    holds = some_case_holds(proof, first + 1);
    LAST(proof->given) = *condition;
  }
  proof->given.count = count;
  return holds;
}

static void define_symbols(struct proof *proof) {
  for (size_t i = 0, count = proof->given.count; i < count; i++)
    inequalities_define(&proof->given, proof->given.items[i]);
  EACH (conditions, proof->cases)
    EACH (condition, *conditions)
      inequalities_define(&proof->given, *condition);
}

bool sweep_is_covered(struct sweep inner, sweeps limits, sweeps covers) {
  struct proof proof = {0};
  assume_within(&proof, inner);
  if (proof.rank)
    assume_running(&proof, inner.outer);
  EACH (limit, limits)
    assume_within(&proof, *limit);
  EACH (cover, covers)
    add_cover(&proof, *cover);
  define_symbols(&proof);
  bool is_covered = inequalities_contradict(proof.given) || some_case_holds(&proof, 0);
  EACH (conditions, proof.cases)
    pool_free(conditions->items);
  pool_free(proof.cases.items);
  pool_free(proof.given.items);
  return is_covered;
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
