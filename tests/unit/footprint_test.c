#include "interpret.h"
#include "plan/footprint.h"
#include "unit.h"

#include <stdlib.h>

static struct sketch s;
static struct ranges got;
static bool certain;

/* Evaluates the sketch's last access over `count` iterations from `first`, in 8,000 bytes. */
static void evaluate(int64_t first, int64_t count) {
  const uint64_t scalars[] = {10};
  struct form *forms =
      footprint_evaluate(&s.kernel, &(struct acc_bounds){first, 1, count}, scalars);
  ranges_free(&got);
  got = footprint_ranges(&s.kernel, NULL, forms, &s.accesses[s.kernel.access_count - 1], 0,
                         (struct range){0, 8000}, FOOTPRINT_MAX_PIECES, &certain);
  free(forms);
}

static int64_t begin(void) {
  sketch_begin(&s, 1, 1);
  return node(&s, ACC_OP_INDEX, 0, 0);
}

TEST(a_row_length_may_be_known_only_at_run_time) {
  int64_t i = begin(), row = node(&s, ACC_OP_MULTIPLY, i, node(&s, ACC_OP_SCALAR, 0, 0));
  touch(&s, 0, node(&s, ACC_OP_ADD, row, node(&s, ACC_OP_COUNTER, number(&s, 3), 0)), READ);
  evaluate(2, 2);
  assert_ranges(&got, {160, 184}, {240, 264});
  assert_true(certain);
}

TEST(either_of_two_neighbours_widens_the_constant) {
  int64_t i = begin();
  touch(&s, 0, times(&s, node(&s, ACC_OP_EITHER, i, plus(&s, i, -1)), 10), READ);
  evaluate(3, 2);
  assert_ranges(&got, {160, 168}, {240, 248}, {320, 328});
  assert_false(certain);
}

TEST(a_hinted_row_does_not_blur_the_columns) {
  int64_t j = begin(), row = node(&s, ACC_OP_BETWEEN, number(&s, 1), number(&s, 2));
  touch(&s, 0, cell(&s, row, 10, j), READ);
  evaluate(4, 2);
  assert_ranges(&got, {112, 128}, {192, 208});
}

TEST(an_inner_loop_that_does_not_run_touches_nothing) {
  int64_t i = begin();
  touch(&s, 0, node(&s, ACC_OP_ADD, i, node(&s, ACC_OP_COUNTER, number(&s, 0), 0)), WRITE);
  evaluate(0, 5);
  assert_int_equal(got.count, 0);
}

TEST(wrapping_shifts_what_is_one_period_away) {
  int64_t i = begin();
  touch(&s, 0, node(&s, ACC_OP_SIGNED, plus(&s, i, UINT32_MAX), 32), READ);
  evaluate(1, 4);
  assert_ranges(&got, {0, 32});
  assert_true(certain);
}

TEST(wrapping_across_the_end_gives_the_whole_type) {
  int64_t i = begin();
  touch(&s, 0, node(&s, ACC_OP_UNSIGNED, i, 8), READ);
  evaluate(250, 10);
  assert_ranges(&got, {0, 2048});
  assert_false(certain);
}

TEST(overflow_means_the_whole_mapping) {
  int64_t i = begin();
  touch(&s, 0, times(&s, times(&s, i, 1LL << 40), 1LL << 40), READ);
  evaluate(1, 2);
  assert_ranges(&got, {0, 8000});
  assert_false(certain);
}

TEST(a_clamp_bounds_an_unknown_subscript) {
  begin();
  int64_t below = node(&s, ACC_OP_MINIMUM, node(&s, ACC_OP_UNKNOWN, 0, 0), number(&s, 9));
  touch(&s, 0, node(&s, ACC_OP_MAXIMUM, below, number(&s, 2)), READ);
  evaluate(0, 5);
  assert_ranges(&got, {16, 80});
}

TEST(only_sure_accesses_are_in_the_certain_reach) {
  int64_t i = begin();
  touch(&s, 0, i, READ);
  touch(&s, 0, plus(&s, i, -1), ACC_WRITES);
  struct reach reach;
  footprint_reach(&s.kernel, &(struct acc_bounds){9, -1, 10}, NULL, &reach, NULL);
  assert_int_equal(reach.possible.start, -8);
  assert_int_equal(reach.certain.start, 0);
  assert_int_equal(reach.certain.end, 80);
  assert_false(range_is_empty(reach.written));
}

TEST(a_periodic_neighbour_is_the_far_end_and_nothing_between) {
  int64_t i = begin();
  touch(&s, 0, node(&s, ACC_OP_REMAINDER, plus(&s, i, 99), number(&s, 100)), READ);
  evaluate(0, 10);
  assert_ranges(&got, {0, 72}, {792, 800});
  assert_true(certain);
}

TEST(a_periodic_neighbourhood_wraps_too) {
  int64_t i = begin(), reach = node(&s, ACC_OP_COUNTER, number(&s, 5), 0);
  int64_t sum = node(&s, ACC_OP_ADD, plus(&s, i, 98), reach);
  touch(&s, 0, node(&s, ACC_OP_REMAINDER, sum, number(&s, 100)), READ);
  evaluate(0, 10);
  assert_ranges(&got, {0, 96}, {784, 800});
}

TEST(an_index_taken_apart_touches_exactly_its_cells) {
  int64_t i = begin(), width = number(&s, 10);
  int64_t row = node(&s, ACC_OP_DIVIDE, i, width), column = node(&s, ACC_OP_REMAINDER, i, width);
  touch(&s, 0, cell(&s, row, 12, column), WRITE);
  evaluate(7, 25);
  assert_ranges(&got, {56, 80}, {96, 176}, {192, 272}, {288, 304});
  assert_true(certain);
}

TEST(a_guard_cuts_off_the_iterations_that_fail_it) {
  int64_t i = begin();
  touch(&s, 0, node(&s, ACC_OP_WHEN, plus(&s, times(&s, i, -1), 6), i), ACC_WRITES);
  evaluate(3, 10);
  assert_ranges(&got, {24, 56});
}

enum { SIZE = 600, POINTER = 200 };

static void add_random_node(uint64_t *seed, int *counters) {
  int64_t last = s.kernel.node_count - 1, a = pick(seed, last / 2, last), b = pick(seed, 0, last);
  int64_t operation = pick(seed, ACC_OP_COUNTER, ACC_OP_WHEN + 7);
  if (operation == ACC_OP_COUNTER && (*counters)++ < 2)
    node(&s, operation, node(&s, ACC_OP_MINIMUM, b, number(&s, 4)), 0);
  else if (operation == ACC_OP_SIGNED || operation == ACC_OP_UNSIGNED)
    node(&s, operation, a, pick(seed, 3, 8));
  else if (operation > ACC_OP_WHEN + 5)
    node(&s, operation % 2 ? ACC_OP_DIVIDE : ACC_OP_REMAINDER, a, number(&s, pick(seed, 1, 8)));
  else if (operation > ACC_OP_WHEN + 4)
    plus(&s, a, pick(seed, -12, 12));
  else if (operation > ACC_OP_WHEN + 2 || operation == ACC_OP_COUNTER)
    times(&s, a, pick(seed, -6, 12));
  else
    node(&s, operation > ACC_OP_WHEN ? ACC_OP_ADD : operation, a, b);
}

/* Most are aligned. */
static void add_random_element(uint64_t *seed) {
  int64_t subscript = pick(seed, 2, s.kernel.node_count - 1);
  node(&s, ACC_OP_ELEMENT, pick(seed, 0, 7) ? times(&s, subscript, 2) : subscript, 0);
}

/* Two bands of values, as periodic neighbours have. */
static struct summary *random_indices(uint64_t *seed) {
  int64_t shift = pick(seed, 0, 60), period = pick(seed, 20, 200), noise = pick(seed, 0, 3);
  for (int i = 0; i < INDEX_ELEMENTS; i++)
    index_elements[i] = (int16_t)((i + shift) % period + pick(seed, -noise, noise));
  struct range bytes = {POINTER, POINTER + sizeof index_elements};
  struct summary *summary = summary_new(1, bytes, sizeof *index_elements, pick(seed, 0, 3));
  summary_add(summary, bytes, (const char *)index_elements);
  summary_finish(summary);
  return summary;
}

static void mark(const struct value *values, void *touched) {
  struct value offset = values[s.kernel.node_count - 1];
  if (offset.exists && -POINTER <= offset.number && offset.number < SIZE - POINTER)
    ((bool *)touched)[POINTER + offset.number] = true;
}

static struct acc_bounds random_bounds(uint64_t *seed) {
  struct acc_bounds bounds = {.first = pick(seed, -5, 20)};
  bounds.step = pick(seed, -2, 3);
  bounds.count = pick(seed, 1, pick(seed, 1, 20));
  return bounds;
}

/* Returns how many were certain. */
static int check_random_footprints(uint64_t rounds, bool has_indices) {
  int exact_rounds = 0;
  for (uint64_t round = 0, seed = 3; round < rounds; round++) {
    sketch_begin(&s, 2, 1);
    number(&s, pick(&seed, -9, 9));
    number(&s, pick(&seed, 1, 9));
    node(&s, ACC_OP_INDEX, 0, 0);
    node(&s, ACC_OP_INDEX, 1, 0);
    for (int counters = 0, count = (int)pick(&seed, 1, 9); count > 0; count--)
      if (has_indices && !pick(&seed, 0, 2))
        add_random_element(&seed);
      else
        add_random_node(&seed, &counters);
    struct summary *summary = has_indices ? random_indices(&seed) : NULL;
    struct binding binding = {.offset = POINTER, .summary = summary};
    struct acc_bounds bounds[2];
    bounds[0] = random_bounds(&seed);
    bounds[1] = random_bounds(&seed);
    bool touched[SIZE] = {0};
    for (int64_t i = 0; i < bounds[0].count; i++)
      for (int64_t j = 0; j < bounds[1].count; j++)
        interpret(
            &s.kernel,
            (int64_t[]){bounds[0].first + i * bounds[0].step, bounds[1].first + j * bounds[1].step},
            &seed, mark, touched);
    struct form *forms = footprint_evaluate_launch(
        &(struct launch){.kernel = &s.kernel, .bindings = &binding}, bounds);
    struct acc_access access = {.offset = s.kernel.node_count - 1, .bytes = 1, .flags = READ};
    struct ranges set = footprint_ranges(&s.kernel, &binding, forms, &access, POINTER,
                                         (struct range){0, SIZE}, 1000, &certain);
    for (int byte = 0; byte < SIZE; byte++)
      if (touched[byte] != ranges_contain(&set, byte) && (touched[byte] || certain))
        fail_msg("round %d: byte %d is %s", (int)round, byte, touched[byte] ? "missed" : "extra");
    exact_rounds += certain;
    ranges_free(&set);
    free(forms);
    summary_free(summary);
  }
  return exact_rounds;
}

TEST(random_footprints_cover_every_execution_and_certain_ones_are_exact) {
  assert_in_range(check_random_footprints(20000, false), 2000, 18000);
}

TEST(so_do_those_that_index_arrays_bound) {
  assert_in_range(check_random_footprints(20000, true), 500, 18000);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_row_length_may_be_known_only_at_run_time),
      cmocka_unit_test(either_of_two_neighbours_widens_the_constant),
      cmocka_unit_test(a_hinted_row_does_not_blur_the_columns),
      cmocka_unit_test(an_inner_loop_that_does_not_run_touches_nothing),
      cmocka_unit_test(wrapping_shifts_what_is_one_period_away),
      cmocka_unit_test(wrapping_across_the_end_gives_the_whole_type),
      cmocka_unit_test(overflow_means_the_whole_mapping),
      cmocka_unit_test(a_clamp_bounds_an_unknown_subscript),
      cmocka_unit_test(only_sure_accesses_are_in_the_certain_reach),
      cmocka_unit_test(a_periodic_neighbour_is_the_far_end_and_nothing_between),
      cmocka_unit_test(a_periodic_neighbourhood_wraps_too),
      cmocka_unit_test(an_index_taken_apart_touches_exactly_its_cells),
      cmocka_unit_test(a_guard_cuts_off_the_iterations_that_fail_it),
      cmocka_unit_test(random_footprints_cover_every_execution_and_certain_ones_are_exact),
      cmocka_unit_test(so_do_those_that_index_arrays_bound),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
