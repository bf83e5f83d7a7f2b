/* Which loops stay in order: known cases, and random ones against every pair of iterations. */
#include "interpret.h"
#include "unit.h"

#include "plan/equation.h"
#include "plan/ordering.h"

#include <string.h>

enum { N = 1000, OUTER = 1, INNER = 2 };

static struct sketch s;
static struct binding bindings[2];
static struct acc_bounds bounds[2];

static void begin(int loop_count) {
  sketch_begin(&s, loop_count, 2);
  for (int i = 0; i < 2; i++) {
    s.loops[i].flags = ACC_AUTO;
    bindings[i] = (struct binding){.slot = i, .extent = {0, 8 * N * N}};
    bounds[i] = (struct acc_bounds){1, 1, N - 2};
  }
}

static struct ordering choose(int64_t step_work) {
  return ordering_choose(&(struct launch){
      .kernel = &s.kernel, .bounds = bounds, .bindings = bindings, .step_work = step_work});
}

static int64_t at(int64_t di, int64_t dj) {
  return cell(&s, index_plus(&s, 0, di), N, index_plus(&s, 1, dj));
}

TEST(an_iteration_may_read_what_it_writes_in_a_flat_matrix) {
  begin(2);
  touch(&s, 0, at(0, 0), READ);
  touch(&s, 0, at(0, 0), WRITE);
  touch(&s, 1, node(&s, ACC_OP_UNKNOWN, 0, 0), READ);
  assert_int_equal(choose(0).ordered, 0);
}

TEST(even_and_odd_elements_never_meet) {
  begin(1);
  touch(&s, 0, times(&s, index_plus(&s, 0, 0), 2), WRITE);
  touch(&s, 0, plus(&s, times(&s, index_plus(&s, 0, 3), 2), 1), READ);
  assert_int_equal(choose(0).ordered, 0);
}

TEST(a_pivot_outside_the_loop_may_be_read) {
  begin(1);
  touch(&s, 0, index_plus(&s, 0, 0), WRITE);
  touch(&s, 0, number(&s, 0), READ);
  assert_int_equal(choose(0).ordered, 0);
  touch(&s, 0, number(&s, 1), READ);
  assert_int_equal(choose(0).ordered, OUTER);
}

TEST(arguments_depend_on_each_other_only_where_they_alias) {
  begin(1);
  touch(&s, 1, index_plus(&s, 0, 0), WRITE);
  touch(&s, 0, index_plus(&s, 0, -1), READ);
  assert_int_equal(choose(0).ordered, 0);
  bindings[1].slot = 0;
  assert_int_equal(choose(0).ordered, OUTER);
  assert_int_equal(choose(0).array, 1);
  bindings[1].offset = -8;
  assert_int_equal(choose(0).ordered, 0);
  bindings[0].blind = true;
  assert_int_equal(choose(0).ordered, OUTER);
}

TEST(a_sweep_along_either_axis_leaves_the_other_parallel) {
  for (int loop = 0; loop < 2; loop++) {
    begin(2);
    touch(&s, 0, at(0, 0), WRITE);
    touch(&s, 0, at(loop - 1, -loop), READ);
    assert_int_equal(choose(1).ordered, 1 << loop);
    assert_false(choose(1).stepped);
  }
}

TEST(rows_that_read_their_neighbours_above_are_launched_one_by_one_if_long) {
  begin(2);
  s.loops[1].flags = 0;
  touch(&s, 0, at(0, 0), WRITE);
  touch(&s, 0, at(-1, 1), READ);
  assert_true(choose(N).stepped);
  assert_false(choose(10 * N).stepped);
  assert_int_equal(choose(10 * N).ordered, OUTER | INNER);
}

TEST(the_rows_of_a_packed_triangle_are_parallel_within) {
  begin(2);
  s.loops[0].flags = 0;
  int64_t row = node(&s, ACC_OP_MULTIPLY, index_plus(&s, 0, 0), index_plus(&s, 0, 1));
  touch(&s, 0, node(&s, ACC_OP_ADD, row, index_plus(&s, 1, 0)), WRITE);
  assert_int_equal(choose(0).ordered, 0);
}

TEST(equations_agree_with_trying_every_value) {
  uint64_t seed = 3;
  for (int round = 0; round < 20000; round++) {
    int64_t low = pick(&seed, -60, 60), high = low + pick(&seed, 0, 2), c[3], last[3];
    struct equation equation = {.low = low, .high = high};
    for (int i = 0; i < 3; i++) {
      c[i] = pick(&seed, -15, 15);
      last[i] = pick(&seed, -1, 4);
      equation_add(&equation, c[i], -1, last[i]);
    }
    bool holds = false;
    for (int64_t x = -1; x <= last[0]; x++)
      for (int64_t y = -1; y <= last[1]; y++)
        for (int64_t z = -1; z <= last[2]; z++) {
          int64_t sum = c[0] * x + c[1] * y + c[2] * z;
          holds |= low <= sum && sum <= high;
        }
    assert_int_equal(equation_may_hold(&equation), holds);
  }
}

static int64_t random_subscript(uint64_t *seed, bool affine) {
  int64_t i = node(&s, ACC_OP_INDEX, 0, 0), j = node(&s, ACC_OP_INDEX, 1, 0);
  int64_t kind = affine ? 0 : pick(seed, 0, 4);
  if (kind == 1)
    i = node(&s, pick(seed, ACC_OP_MULTIPLY, ACC_OP_MAXIMUM), i, pick(seed, 0, 1) ? i : j);
  if (kind == 2)
    j = node(&s, pick(seed, ACC_OP_BETWEEN, ACC_OP_MAXIMUM), j, number(&s, pick(seed, 1, 3)));
  if (kind == 3)
    j = node(&s, ACC_OP_ADD, j, node(&s, ACC_OP_COUNTER, number(&s, pick(seed, 0, 3)), 0));
  int64_t row = pick(seed, 0, 2) ? 9 : pick(seed, -9, 9);
  return plus(&s, cell(&s, i, row, times(&s, j, pick(seed, -1, 2))), pick(seed, -3, 3));
}

struct event {
  int64_t iteration[2], start, bytes;
  bool writes;
};
static struct event events[4096], current;
static int event_count;

static void record(const struct value *values, __attribute__((unused)) void *context) {
  for (const struct acc_access *a = s.accesses; a < s.accesses + s.kernel.access_count; a++)
    if (values[a->offset].exists && event_count < COUNT(events)) {
      current.start = values[a->offset].number + bindings[a->array].offset;
      current.bytes = a->bytes;
      current.writes = a->flags & ACC_WRITES;
      events[event_count++] = current;
    }
}

static void run_all(uint64_t *seed) {
  event_count = 0;
  for (int64_t i = 0; i < bounds[0].count; i++)
    for (int64_t j = 0; j < bounds[1].count; j++) {
      int64_t indices[] = {bounds[0].first + i * bounds[0].step,
                           bounds[1].first + j * bounds[1].step};
      memcpy(current.iteration, indices, sizeof indices);
      interpret(&s.kernel, indices, seed, record, NULL);
    }
}

/* Whether two iterations that different work-items may run touch a byte that one of them writes. */
static bool races(unsigned ordered) {
  for (const struct event *a = events; a < events + event_count; a++)
    for (const struct event *b = events; a->writes && b < events + event_count; b++)
      for (int loop = 0; loop < 2; loop++)
        if (!(ordered >> loop & 1) && a->iteration[loop] != b->iteration[loop] &&
            a->start < b->start + b->bytes && b->start < a->start + a->bytes)
          return true;
  return false;
}

TEST(no_random_loop_that_is_called_parallel_has_a_race) {
  uint64_t seed = 11;
  int free_affine = 0, proved = 0, racing = 0;
  for (int round = 0; round < 6000; round++) {
    bool affine = round % 2;
    begin(2);
    bindings[1] = (struct binding){.offset = pick(&seed, -4, 4) * 4, .extent = bindings[0].extent};
    for (int i = 0; i < 2; i++)
      bounds[i] =
          (struct acc_bounds){pick(&seed, -2, 4), pick(&seed, 0, 3) ? 1 : -2, pick(&seed, 1, 5)};
    for (int64_t i = 0, count = pick(&seed, 1, 3); i < count; i++) {
      touch(&s, (int)pick(&seed, 0, 1), random_subscript(&seed, affine), i % 2 ? READ : WRITE);
      s.accesses[i].bytes = 1 << pick(&seed, 0, 3);
    }
    run_all(&seed);
    assert_false(races(choose(0).ordered));
    racing += races(0);
    free_affine += affine && !races(0);
    proved += affine && !choose(0).ordered;
  }
  assert_true(racing > 1000 && free_affine > 500);
  assert_true(proved > free_affine / 100 * 95);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(an_iteration_may_read_what_it_writes_in_a_flat_matrix),
      cmocka_unit_test(even_and_odd_elements_never_meet),
      cmocka_unit_test(a_pivot_outside_the_loop_may_be_read),
      cmocka_unit_test(arguments_depend_on_each_other_only_where_they_alias),
      cmocka_unit_test(a_sweep_along_either_axis_leaves_the_other_parallel),
      cmocka_unit_test(rows_that_read_their_neighbours_above_are_launched_one_by_one_if_long),
      cmocka_unit_test(the_rows_of_a_packed_triangle_are_parallel_within),
      cmocka_unit_test(equations_agree_with_trying_every_value),
      cmocka_unit_test(no_random_loop_that_is_called_parallel_has_a_race),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
