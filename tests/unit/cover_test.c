/* The advisor's hulls and proofs against running the loops, at every small size. */
#include "unit.h"

#include "algebra.h"
#include "model/cover.h"

#include <stdlib.h>
#include <string.h>

enum { LARGEST = 5, ROUNDS = 1500, MOST_COVERS = 3 };

/* Two sizes, and a variable that may be negative. */
static struct symbol *rows, *columns, *shift;

/* A set of elements, by their one subscript or by their two. */
struct elements {
  size_t count;
  struct element {
    int64_t subscripts[2];
  } items[4096];
};

static int make_symbols(void **state) {
  (void)state;
  rows = symbol_new("rows", SYMBOL_NUMBER, NULL);
  columns = symbol_new("columns", SYMBOL_NUMBER, NULL);
  shift = symbol_new("shift", SYMBOL_NUMBER, NULL);
  rows->is_size = columns->is_size = true;
  return 0;
}

/* Steps through every setting, and returns false after the last. */
static bool set_values(int setting) {
  rows->value = setting % (LARGEST + 1);
  columns->value = setting / (LARGEST + 1) % (LARGEST + 1);
  shift->value = setting / (LARGEST + 1) / (LARGEST + 1) - 2;
  return shift->value <= 2;
}

static bool has(const struct elements *set, struct element element) {
  for (size_t i = 0; i < set->count; i++)
    if (!memcmp(&set->items[i], &element, sizeof element))
      return true;
  return false;
}

static void add_section(struct elements *set, const struct section *section) {
  struct extent last = section->rank > 1 ? section->extents[1] : (struct extent){0};
  int64_t first = last.first ? evaluate(last.first) : 0, end = last.end ? evaluate(last.end) : 1;
  for (int64_t i = evaluate(section->extents[0].first); i < evaluate(section->extents[0].end); i++)
    for (int64_t j = first; j < end; j++) {
      assert_true((int64_t)set->count < COUNT(set->items));
      set->items[set->count++] = (struct element){{i, j}};
    }
}

static void run(struct elements *set, struct sweep sweep) {
  const struct frame *loop = sweep.frame;
  if (loop == sweep.outer) {
    add_section(set, &sweep.section);
    return;
  }
  while (loop->parent != sweep.outer)
    loop = loop->parent;
  int64_t way = loop->descends ? -1 : 1, *index = &loop->counter->value;
  for (*index = evaluate(loop->first); *index * way < evaluate(loop->limit) * way;
       *index += way * evaluate(loop->step))
    run(set, (struct sweep){sweep.section, sweep.frame, loop});
}

static const struct formula *size_of(struct symbol *size, int64_t extra) {
  return formula_plus(formula_symbol(size), extra);
}

static struct frame *loop_of(struct frame *parent, const struct formula *first,
                             const struct formula *limit, int64_t step) {
  struct frame *loop = allocate(1, sizeof *loop);
  *loop = (struct frame){
      FRAME_LOOP,          parent,         .counter = symbol_new("i", SYMBOL_NUMBER, loop),
      .first = first,      .limit = limit, .step = formula_constant(llabs(step)),
      .descends = step < 0};
  return loop;
}

static struct extent extent_at(const struct formula *index, int64_t length) {
  return (struct extent){index, formula_plus(index, length)};
}

static int64_t seldom(uint64_t *seed, int64_t low, int64_t high) {
  return pick(seed, 0, 3) ? 0 : pick(seed, low, high);
}

static struct frame *any_loop(uint64_t *seed, struct frame *parent, struct symbol *size) {
  const struct formula *low = formula_constant(seldom(seed, -1, 1));
  const struct formula *high = size_of(size, seldom(seed, -1, 1));
  int64_t kind = pick(seed, 0, 15), step = 1 + seldom(seed, 0, 1);
  if (kind == 0)
    high = formula_divide(high, '/', formula_constant(2));
  if (kind == 1)
    low = formula_symbol(parent ? parent->counter : shift);
  return pick(seed, 0, 4) ? loop_of(parent, low, high, step)
                          : loop_of(parent, formula_plus(high, -1), formula_plus(low, -1), -step);
}

static const struct formula *any_index(uint64_t *seed, const struct frame *loop,
                                       struct symbol *size) {
  const struct formula *index = formula_plus(formula_symbol(loop->counter), seldom(seed, -1, 1));
  switch (pick(seed, 0, 19)) {
  case 0:
    return formula_multiply(index, formula_constant(2));
  case 1:
    return formula_subtract(size_of(size, -1), index);
  case 2:
    return formula_add(index, formula_symbol(shift));
  case 3:
    return size_of(size, -1);
  case 4:
    return formula_constant(0);
  case 5:
    return formula_divide(index, '%', formula_constant(3));
  default:
    return index;
  }
}

enum arrangement { LINE, GRID, FLAT_GRID, LAYOUTS };

static struct sweep any_sweep(uint64_t *seed, enum arrangement layout) {
  struct frame *outer = any_loop(seed, NULL, rows);
  const struct formula *row = any_index(seed, outer, rows);
  int64_t length = 1 + seldom(seed, 0, 1);
  if (layout == LINE)
    return (struct sweep){{1, {extent_at(row, length)}}, outer, NULL};
  struct frame *inner = any_loop(seed, outer, columns);
  const struct formula *column = any_index(seed, inner, columns);
  if (layout == GRID)
    return (struct sweep){{2, {extent_at(row, 1), extent_at(column, length)}}, inner, NULL};
  const struct formula *flat = formula_add(formula_multiply(row, formula_symbol(columns)), column);
  return (struct sweep){{1, {extent_at(flat, length)}}, inner, NULL};
}

static bool is_covered_when_run(struct sweep inner, sweeps limits, sweeps covers) {
  static struct elements own, allowed, covered;
  for (int setting = 0; set_values(setting); setting++) {
    own.count = allowed.count = covered.count = 0;
    run(&own, inner);
    EACH (limit, limits)
      run(&allowed, *limit);
    EACH (cover, covers)
      run(&covered, *cover);
    for (size_t i = 0; i < own.count; i++)
      if ((!limits.count || has(&allowed, own.items[i])) && !has(&covered, own.items[i]))
        return false;
  }
  return true;
}

TEST(what_is_proved_holds_at_every_size_and_most_that_holds_is_proved) {
  uint64_t seed = 5;
  int holding = 0, proved = 0;
  for (int round = 0; round < ROUNDS; round++) {
    enum arrangement layout = round % LAYOUTS;
    struct sweep inner = any_sweep(&seed, layout), limit = any_sweep(&seed, layout),
                 all[MOST_COVERS];
    sweeps limits = {&limit, pick(&seed, 0, 1), 1},
           covers = {all, pick(&seed, 0, MOST_COVERS), MOST_COVERS};
    for (size_t i = 0; i < covers.count; i++)
      all[i] = any_sweep(&seed, layout);
    bool holds = is_covered_when_run(inner, limits, covers);
    bool is_proved = sweep_is_covered(inner, limits, covers);
    if (is_proved && !holds)
      fail_msg("round %d is proved, and false", round);
    holding += holds, proved += is_proved;
  }
  print_message("%d of %d proved\n", proved, holding);
  assert_true(holding > ROUNDS / 5 && proved * 10 > holding * 7);
}

TEST(a_hull_holds_all_that_its_loops_reach) {
  uint64_t seed = 6;
  int known = 0;
  for (int round = 0; round < 600; round++) {
    struct sweep sweep = any_sweep(&seed, round % LAYOUTS), hull = {.section = sweep_hull(sweep)};
    if (hull.section.rank)
      assert_true(is_covered_when_run(sweep, (sweeps){0}, (sweeps){&hull, 1, 1}));
    known += hull.section.rank > 0;
  }
  assert_true(known > 500);
}

static struct sweep line(const struct formula *first, const struct formula *limit) {
  struct frame *loop = loop_of(NULL, first, limit, 1);
  return (struct sweep){{1, {extent_at(formula_symbol(loop->counter), 1)}}, loop, NULL};
}

static bool covers(struct sweep cover, struct sweep inner) {
  return sweep_is_covered(inner, (sweeps){0}, (sweeps){&cover, 1, 1});
}

TEST(a_claim_that_fails_only_at_a_rare_size_is_not_proved) {
  const struct formula *zero = formula_constant(0), *all = size_of(rows, 0);
  const struct formula *rare = formula_divide(all, '/', formula_constant(INT64_C(1) << 40));
  assert_false(covers(line(zero, all), line(zero, formula_constant(1))));
  assert_false(covers(line(zero, all), line(zero, formula_add(all, rare))));
  assert_true(covers(line(zero, all), line(zero, formula_subtract(all, rare))));
}

TEST(the_even_and_the_odd_elements_are_all_of_them) {
  const struct formula *zero = formula_constant(0), *two = formula_constant(2);
  struct frame *loop = loop_of(NULL, zero, size_of(rows, 0), 1);
  const struct formula *even = formula_multiply(two, formula_symbol(loop->counter));
  struct sweep halves[2] = {{{1, {extent_at(even, 1)}}, loop, NULL},
                            {{1, {extent_at(formula_plus(even, 1), 1)}}, loop, NULL}};
  struct sweep whole = line(zero, formula_multiply(two, size_of(rows, 0)));
  assert_true(sweep_is_covered(whole, (sweeps){0}, (sweeps){halves, 2, 2}));
  assert_false(covers(halves[0], whole));
  assert_true(sweeps_are_apart(halves[0], halves[1]));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(what_is_proved_holds_at_every_size_and_most_that_holds_is_proved),
      cmocka_unit_test(a_hull_holds_all_that_its_loops_reach),
      cmocka_unit_test(a_claim_that_fails_only_at_a_rare_size_is_not_proved),
      cmocka_unit_test(the_even_and_the_odd_elements_are_all_of_them)};
  return cmocka_run_group_tests(tests, make_symbols, NULL);
}
