#include "device/geometry.h"
#include "unit.h"

static const struct processor gpu = {true, 132, 1024, 49152, false, 64},
                              cpu = {false, 4, 4096, 49152, false, 64};
static const struct tactic single = {{1, 1}, .width = 128};

static void assert_axes(const size_t got[AXES], size_t x, size_t y, size_t z) {
  assert_int_equal(got[0], x);
  assert_int_equal(got[1], y);
  assert_int_equal(got[2], z);
}

TEST(a_gpu_covers_a_plane_with_groups_of_128_by_2) {
  struct geometry got =
      geometry_choose(&(struct workload){.counts = {8190, 8189, 1}}, &single, &gpu);
  assert_int_equal(got.schedule, ACC_SCHEDULE_POINT);
  assert_axes(got.local, 128, 2, 1);
  assert_axes(got.global, 8192, 8190, 1);
}

TEST(a_gpu_covers_a_line_with_groups_of_256) {
  struct geometry got = geometry_choose(&(struct workload){.counts = {1000, 1, 1}}, &single, &gpu);
  assert_axes(got.local, 256, 1, 1);
  assert_axes(got.global, 1024, 1, 1);
}

TEST(a_short_inner_loop_gives_its_lanes_to_the_next) {
  assert_axes(geometry_choose(&(struct workload){.counts = {3, 999, 1}}, &single, &gpu).local, 4,
              64, 1);
}

TEST(a_reduction_has_a_bounded_number_of_groups) {
  struct geometry got = geometry_choose(
      &(struct workload){.counts = {8192, 8192, 1}, .reduces = true}, &single, &gpu);
  assert_int_equal(got.schedule, ACC_SCHEDULE_STRIDE);
  assert_int_equal(got.group_size, 256);
  assert_in_range(got.group_count, 132, 132 * 8);
}

TEST(a_grid_past_the_limits_strides) {
  struct workload tall = {.counts = {128, 1 << 20, 1}}, wide = {.counts = {1LL << 33, 1, 1}};
  assert_int_equal(geometry_choose(&tall, &single, &gpu).schedule, ACC_SCHEDULE_STRIDE);
  assert_int_equal(geometry_choose(&wide, &single, &gpu).schedule, ACC_SCHEDULE_STRIDE);
}

TEST(places_have_32_bits_only_while_no_work_item_can_pass_their_range) {
  uint64_t seed = 8;
  int narrow = 0;
  for (int round = 0; round < 2000; round++) {
    struct workload work = {.counts = {1, 1, 1}, .reduces = pick(&seed, 0, 1)};
    int axis = (int)pick(&seed, 0, AXES - 1);
    work.counts[axis] = (1LL << pick(&seed, 28, 32)) + pick(&seed, -300, 300);
    struct tactic tactic = {{1 << pick(&seed, 0, 5), 1 << pick(&seed, 0, 5)}, .width = 128};
    struct geometry got = geometry_choose(&work, &tactic, &gpu);
    int64_t span = (int64_t)got.global[axis] * (int64_t[]){tactic.tile.x, tactic.tile.y, 1}[axis];
    int64_t last = got.schedule == ACC_SCHEDULE_POINT ? span : work.counts[axis] + span;
    assert_true(!got.is_narrow || last <= INT32_MAX);
    narrow += got.is_narrow;
  }
  assert_in_range(narrow, 500, 1500);
}

TEST(costly_arithmetic_gets_smaller_groups) {
  struct workload work = {.counts = {4096, 4096, 1}, .depth = 6, .cost = 20};
  assert_int_equal(geometry_choose(&work, &single, &gpu).group_size, 256);
  work.cost = 300;
  assert_int_equal(geometry_choose(&work, &single, &gpu).group_size, 128);
  work.reduces = true;
  assert_int_equal(geometry_choose(&work, &single, &gpu).group_size, 256);
}

TEST(private_arrays_shrink_the_group) {
  assert_int_equal(geometry_choose(&(struct workload){.counts = {999, 1, 1}, .private_bytes = 8192},
                                   &single, &gpu)
                       .group_size,
                   32);
}

TEST(a_cpu_takes_a_few_blocks_of_the_outermost_axis) {
  struct geometry got = geometry_choose(&(struct workload){.counts = {999, 999, 1}}, &single, &cpu);
  assert_int_equal(got.schedule, ACC_SCHEDULE_BLOCK);
  assert_axes(got.local, 1, 1, 1);
  assert_axes(got.global, 1, 16, 1);
  assert_axes(geometry_choose(&(struct workload){.counts = {999, 2, 1}}, &single, &cpu).global, 8,
              2, 1);
}

TEST(a_warp_interleaves_its_tiles) {
  struct geometry got = geometry_choose(&(struct workload){.counts = {4000, 4001, 1}},
                                        &(struct tactic){{4, 4}, .width = 32}, &gpu);
  assert_int_equal(got.tile_spacing, 32);
  assert_axes(got.local, 32, 8, 1);
  assert_axes(got.global, 1024, 1008, 1);
}

TEST(an_ordered_axis_has_one_work_item_and_scratch_bounds_them_all) {
  uint64_t seed = 5;
  for (int round = 0; round < 5000; round++) {
    struct workload work = {.reduces = pick(&seed, 0, 1), .most_items = pick(&seed, 0, 600)};
    for (int axis = 0; axis < AXES; axis++) {
      work.counts[axis] = pick(&seed, 0, 2) ? pick(&seed, 1, 3000) : 1;
      work.ordered[axis] = !pick(&seed, 0, 2);
    }
    struct processor processor = {round % 2, 132, 1024, 49152, false, 64};
    struct geometry got = geometry_choose(&work, &single, &processor);
    int64_t items = (int64_t)(got.global[0] * got.global[1] * got.global[2]);
    assert_int_equal(items, got.group_count * got.group_size);
    assert_true(!work.most_items || items <= work.most_items);
    for (int axis = 0; axis < AXES; axis++)
      assert_true(!work.ordered[axis] || got.global[axis] == 1);
    if (work.most_items || work.ordered[0] || work.ordered[1] || work.ordered[2])
      assert_int_not_equal(got.schedule, ACC_SCHEDULE_POINT);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_gpu_covers_a_plane_with_groups_of_128_by_2),
      cmocka_unit_test(a_gpu_covers_a_line_with_groups_of_256),
      cmocka_unit_test(a_short_inner_loop_gives_its_lanes_to_the_next),
      cmocka_unit_test(a_reduction_has_a_bounded_number_of_groups),
      cmocka_unit_test(a_grid_past_the_limits_strides),
      cmocka_unit_test(places_have_32_bits_only_while_no_work_item_can_pass_their_range),
      cmocka_unit_test(costly_arithmetic_gets_smaller_groups),
      cmocka_unit_test(private_arrays_shrink_the_group),
      cmocka_unit_test(a_cpu_takes_a_few_blocks_of_the_outermost_axis),
      cmocka_unit_test(a_warp_interleaves_its_tiles),
      cmocka_unit_test(an_ordered_axis_has_one_work_item_and_scratch_bounds_them_all),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
