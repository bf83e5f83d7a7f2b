#include "device/tuner.h"
#include "support/integers.h"
#include "unit.h"

#include <string.h>

static const struct processor gpu = {true, 132, 1024, 49152, false, 4};
static const struct acc_specialties product = {0, 3, {4, 4}, {16, 8}, {1, 1}, ACC_NO_TEAMS, 3, 9};
static const struct acc_specialties stencil = {0, 3, {1, 2}, {1, 1}, {0, 0}, ACC_NO_TEAMS, 3, 9};
static const struct acc_specialties row_sums = {0, 1, {4, 1}, {1, 1}, {0, 0}, ACC_TEAMS_BETTER,
                                                1, 9};

static struct tactic choose(const struct acc_specialties *kernel, int64_t columns, int64_t rows,
                            int64_t depth) {
  return tactic_choose(kernel, &(struct workload){.counts = {columns, rows, 1}, .depth = depth},
                       &gpu);
}

TEST(a_tile_shrinks_to_keep_the_device_busy) {
  static const struct {
    int64_t columns, rows;
    struct acc_tile fitted;
  } cases[] = {{4096, 4096, {4, 4}}, {512, 512, {2, 2}}, {64, 64, {1, 1}}, {40, 1 << 20, {1, 4}}};
  for (int i = 0; i < COUNT(cases); i++) {
    struct tactic got = choose(&product, cases[i].columns, cases[i].rows, 1000);
    assert_memory_equal(&got.tile, &cases[i].fitted, sizeof got.tile);
    assert_int_equal(got.is_staged, got.tile.x > 1);
  }
}

TEST(long_rows_get_a_team_and_short_ones_do_not) {
  assert_int_equal(choose(&row_sums, 1 << 20, 1, 16).team, 0);
  assert_int_equal(choose(&row_sums, 1 << 20, 1, 100).team, 32);
  assert_int_equal(choose(&row_sums, 8192, 1, 16384).team, 256);
}

TEST(an_ordered_loop_has_no_team_no_staging_and_no_tile) {
  struct workload work = {.counts = {999, 999, 1}, .ordered = {false, true, false}};
  struct tactic got = tactic_adapt((struct tactic){{4, 4}, 64, true, 32}, &work, &gpu);
  assert_memory_equal(&got, (&(struct tactic){{4, 1}, 0, false, 32}), sizeof got);
}

TEST(a_cpu_never_tries_more_lanes_than_a_vector_has_nor_rows_without_lanes) {
  const struct processor cpu = {false, 8, 1, 0, false, 32};
  struct tactic tactic =
      tactic_choose(&product, &(struct workload){.counts = {4096, 4096, 1}}, &cpu);
  assert_memory_equal(&tactic.tile, (&(struct acc_tile){8, 4}), sizeof tactic.tile);
  for (int step = 0; step < 1000; step++) {
    struct tactic changed = tactic;
    if (tactic_change(&changed, step * step / 7 % TACTIC_CHANGES, &product, &cpu))
      tactic = changed;
    assert_in_range(tactic.tile.x, 1, ACC_MAX_LANES);
    assert_true(tactic.tile.x > 1 || tactic.tile.y == 1);
  }
}

enum { BUILD_TIME = 400000000 };

/* A device that likes tiles of 1x8 in groups 64 wide. */
static int64_t time_of(const struct tactic *tactic) {
  return 1000000 +
         100000 * (magnitude(tactic->tile.y - 8) + tactic->tile.x + (tactic->width != 64));
}

/* Returns the time that it all takes. */
static int64_t simulate(struct tuner *tuner, int launches) {
  struct acc_tile built = tuner->known.best.tile;
  int64_t elapsed = 0;
  for (int launch = 0; launch < launches; launch++) {
    struct tactic tactic;
    bool is_timed = tuner_next(tuner, &stencil, &gpu, &tactic);
    bool builds = is_timed && memcmp(&built, &tactic.tile, sizeof built) != 0;
    int64_t total = time_of(&tactic) + (builds ? BUILD_TIME : 0);
    if (is_timed) {
      built = tactic.tile;
      tuner_record(tuner, time_of(&tactic), total);
    }
    elapsed += total;
  }
  return elapsed;
}

TEST(a_long_run_finds_the_best_tactic_and_a_later_one_times_nothing) {
  struct tuner tuner = {.known.best = choose(&stencil, 8192, 8192, 6)};
  simulate(&tuner, 100000);
  assert_memory_equal(&tuner.known.best, (&(struct tactic){{1, 8}, .width = 64}),
                      sizeof(struct tactic));
  struct tuner later = {.known = tuner.known};
  simulate(&later, 1000);
  assert_int_equal(later.best_time, 0);
}

TEST(tuning_never_costs_over_a_twentieth) {
  for (int launches = 1; launches < 100000; launches += 1 + launches / 4) {
    struct tuner tuner = {.known.best = choose(&stencil, 8192, 8192, 6)};
    int64_t untuned = launches * time_of(&tuner.known.best);
    assert_true(simulate(&tuner, launches) <= untuned + untuned / 20);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_tile_shrinks_to_keep_the_device_busy),
      cmocka_unit_test(long_rows_get_a_team_and_short_ones_do_not),
      cmocka_unit_test(an_ordered_loop_has_no_team_no_staging_and_no_tile),
      cmocka_unit_test(a_cpu_never_tries_more_lanes_than_a_vector_has_nor_rows_without_lanes),
      cmocka_unit_test(a_long_run_finds_the_best_tactic_and_a_later_one_times_nothing),
      cmocka_unit_test(tuning_never_costs_over_a_twentieth),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
