/* Exact shares, transfers and windows for launches that a reader can work out by hand. */
#include "plan/planner.h"
#include "sketch.h"
#include "unit.h"

enum { ROWS = 32, COLUMNS = 64, ROW = COLUMNS * 8, A = 0, B = 1 };

static struct planner planner;
static struct layout *arrays[2];
static struct sketch s;
static struct kernel_memo memo;
static struct planned last;

static void begin_job(int rank_count, enum split_mode mode) {
  planner_forget(&planner);
  planner.rank_count = rank_count;
  planner.mode = mode;
  planner.tuning = (struct tuning){.split_work = 1 << 17, .work_per_byte = 1};
}

static void create(int array, enum acc_hint hint, int64_t unit, int64_t period) {
  if (arrays[array])
    layout_release(&planner.layouts, arrays[array]);
  struct deal deal = {ROWS * ROW, 0, hint, unit, period};
  arrays[array] = layout_intern(&planner.layouts, layout_draft_new(deal, planner.rank_count));
}

static void copy_in(int array, enum acc_hint hint, int64_t unit, int64_t period) {
  create(array, hint, unit, period);
  struct ranges all = ranges_of((struct range){0, ROWS * ROW}), targets[8];
  arrays[array] = layout_scatter(&planner.layouts, arrays[array], &all, targets);
  for (int rank = 0; rank < planner.rank_count; rank++)
    ranges_free(&targets[rank]);
  ranges_free(&all);
}

static void begin_with_rows(int rank_count, enum split_mode mode) {
  begin_job(rank_count, mode);
  copy_in(A, ACC_NO_HINT, ROW, ROWS * ROW);
  copy_in(B, ACC_NO_HINT, ROW, ROWS * ROW);
}

/* Starts a kernel over i and j whose arguments are the two arrays. */
static void begin_kernel(void) {
  planner_forget(&planner);
  sketch_begin(&s, 2, 2);
  kernel_memo_free(&memo);
  memo = kernel_memo_new(&s.kernel);
}

static void touch_at(int argument, int64_t di, int64_t dj, int64_t flags) {
  touch(&s, argument, cell(&s, index_plus(&s, 0, di), COLUMNS, index_plus(&s, 1, dj)), flags);
}

/* `first` is the array that the kernel's first argument points to. */
static const struct plan *run_over(int first, struct acc_bounds rows, struct acc_bounds columns) {
  struct layout *layouts[] = {arrays[first], arrays[!first]};
  struct launch launch = {&s.kernel, (struct acc_bounds[]){rows, columns},
                          NULL,      (struct binding[]){{.slot = 0}, {.slot = 1}},
                          2,         layouts,
                          0};
  last = planner_plan(&planner, &memo, &launch);
  for (int slot = 0; slot < 2; slot++) {
    layout_release(&planner.layouts, layouts[slot]);
    arrays[slot ? !first : first] = layout_retain(last.plan->after[slot]);
  }
  return last.plan;
}

static const struct plan *run_rows(int first, int64_t from, int64_t count) {
  return run_over(first, (struct acc_bounds){from, 1, count}, (struct acc_bounds){0, 1, COLUMNS});
}

static void begin_copy(void) {
  begin_kernel();
  touch_at(0, 0, 0, READ);
  touch_at(1, 0, 0, WRITE);
}

static void begin_stencil(void) {
  begin_kernel();
  for (int di = -1; di <= 1; di++)
    touch_at(0, di, 0, READ);
  touch_at(1, 0, 0, WRITE);
}

static void assert_shares(const struct plan *plan, int64_t a, int64_t b, int64_t c) {
  assert_int_equal(plan->shares[0].count, a);
  assert_int_equal(plan->shares[1].count, b);
  assert_int_equal(plan->shares[2].count, c);
}

static void assert_reason(const struct plan *plan, const char *expected) {
  char text[200];
  verdict_describe(plan->verdict, &s.kernel, text, sizeof text);
  assert_string_equal(text, expected);
}

TEST(thirty_two_iterations_on_three_ranks_are_11_11_and_10) {
  begin_with_rows(3, SPLIT_ALWAYS);
  begin_copy();
  assert_shares(run_rows(A, 0, ROWS), 11, 11, 10);
  assert_int_equal(last.plan->transferred_bytes, 0);
}

TEST(a_downward_loop_runs_where_the_rows_were_dealt) {
  begin_with_rows(3, SPLIT_ALWAYS);
  begin_copy();
  run_over(A, (struct acc_bounds){ROWS - 1, -1, ROWS}, (struct acc_bounds){0, 1, COLUMNS});
  assert_shares(last.plan, 11, 11, 10);
  assert_int_equal(last.plan->transferred_bytes, 0);
}

TEST(a_stencil_that_swaps_its_arrays_moves_only_halo_rows) {
  begin_with_rows(2, SPLIT_ALWAYS);
  begin_stencil();
  for (int step = 0; step < 8; step++) {
    const struct plan *plan = run_rows(step % 2, 1, ROWS - 2);
    assert_int_equal(plan->transfer_count, 2);
    assert_int_equal(plan->transfers[0].to, 1);
    assert_ranges(&plan->transfers[0].bytes, {15 * ROW, 16 * ROW});
    assert_int_equal(plan->transfers[1].to, 0);
    assert_ranges(&plan->transfers[1].bytes, {16 * ROW, 17 * ROW});
    assert_true(step < 4 || !last.is_new);
  }
}

TEST(a_loop_with_slightly_different_bounds_moves_nothing) {
  begin_with_rows(3, SPLIT_ALWAYS);
  begin_copy();
  run_rows(A, 0, ROWS);
  assert_shares(run_rows(A, 3, ROWS - 3), 8, 11, 10);
  assert_int_equal(last.plan->transferred_bytes, 0);
}

TEST(a_boundary_loop_runs_where_its_data_is) {
  begin_with_rows(3, SPLIT_ALWAYS);
  begin_copy();
  run_rows(A, 0, ROWS);
  assert_shares(run_rows(A, ROWS - 1, 1), 0, 0, COLUMNS);
  assert_int_equal(last.plan->transferred_bytes, 0);
  assert_reason(last.plan, "it is small and its data is on one rank");
}

TEST(a_large_loop_is_balanced_afresh_after_an_unsplit_write) {
  begin_with_rows(3, SPLIT_ALWAYS);
  begin_kernel();
  touch(&s, 1, node(&s, ACC_OP_UNKNOWN, 0, 0), READ | WRITE);
  assert_shares(run_rows(A, 0, ROWS), ROWS, 0, 0);
  assert_reason(last.plan, "the ranks' writes to 'b' may overlap");
  begin_copy();
  assert_shares(run_rows(A, 0, ROWS), 11, 11, 10);
}

TEST(a_dependence_between_rows_splits_the_columns) {
  begin_with_rows(2, SPLIT_ALWAYS);
  begin_kernel();
  touch_at(0, -1, 0, READ);
  touch_at(0, 0, 0, WRITE);
  assert_int_equal(run_rows(A, 1, ROWS - 1)->loop, 1);
}

TEST(reading_what_another_rank_writes_forbids_the_split) {
  begin_with_rows(2, SPLIT_ALWAYS);
  begin_kernel();
  touch_at(0, -1, -1, READ);
  touch_at(0, 0, 0, WRITE);
  assert_reason(run_rows(A, 2, ROWS - 2), "one rank may read a part of 'a' that another writes");
}

static const struct plan *run_maybe_dependent(int64_t outer_flags, int64_t write_flags) {
  begin_with_rows(2, SPLIT_ALWAYS);
  begin_kernel();
  s.loops[0].flags = outer_flags;
  touch_at(0, -1, -1, READ);
  touch_at(0, 0, 0, write_flags);
  return run_rows(A, 2, ROWS - 2);
}

TEST(a_promise_of_independence_excuses_a_write_that_may_not_happen) {
  assert_reason(run_maybe_dependent(0, ACC_WRITES), "");
}

TEST(a_promise_excuses_nothing_atomic_and_nothing_inside_an_ordered_loop) {
  assert_true(run_maybe_dependent(0, ACC_WRITES | ACC_ATOMIC)->verdict.obstacle);
  assert_true(run_maybe_dependent(ACC_AUTO, ACC_WRITES)->verdict.obstacle);
}

TEST(a_stencil_runs_its_interior_while_the_halo_travels) {
  begin_with_rows(3, SPLIT_ALWAYS);
  begin_stencil();
  run_rows(A, 1, ROWS - 2);
  run_rows(B, 1, ROWS - 2);
  assert_memory_equal(last.plan->interiors, ((struct share[]){{0, 9}, {11, 8}, {21, 9}}),
                      3 * sizeof(struct share));
}

TEST(a_row_that_all_ranks_read_goes_down_a_tree) {
  begin_with_rows(8, SPLIT_ALWAYS);
  begin_copy();
  touch(&s, 0, index_plus(&s, 1, 0), READ);
  assert_int_equal(run_rows(A, 0, ROWS)->transferred_bytes, 7 * ROW);
  assert_int_equal(last.plan->parcel_count, 1);
  assert_int_equal(last.plan->index.starts[1], 3);
  assert_int_equal(last.plan->transfers[6].round, 2);
}

TEST(in_an_all_gather_each_rank_has_one_partner_a_round) {
  begin_with_rows(8, SPLIT_ALWAYS);
  begin_copy();
  touch(&s, 0, node(&s, ACC_OP_UNKNOWN, 0, 0), READ);
  assert_int_equal(run_rows(A, 0, ROWS)->transferred_bytes, 7 * ROWS * ROW);
  for (size_t i = 0; i < last.plan->transfer_count; i++) {
    const struct transfer *transfer = &last.plan->transfers[i];
    assert_int_equal(transfer->to, (transfer->from + (1 << transfer->round)) % 8);
  }
}

TEST(a_distant_row_is_a_second_piece_of_the_window) {
  begin_with_rows(4, SPLIT_ALWAYS);
  begin_copy();
  touch(&s, 0, cell(&s, number(&s, ROWS - 1), COLUMNS, index_plus(&s, 1, 0)), READ);
  run_rows(A, 0, ROWS);
  assert_in_range(window_bytes(arrays[A]->parts[0].window), 9 * ROW, 10 * ROW);
}

static const struct plan *run_unknown_writes(enum split_mode mode, int64_t array_flags,
                                             int64_t flags) {
  begin_with_rows(3, mode);
  planner.tuning.split_work = 0;
  begin_kernel();
  s.arrays[1] =
      (struct acc_array){.name = "b", .flags = array_flags, .element_bytes = 8, .type = ACC_INT64};
  touch(&s, 1, node(&s, ACC_OP_UNKNOWN, 0, 0), flags);
  return run_rows(A, 0, ROWS);
}

TEST(a_histogram_fetches_its_bins_to_one_rank) {
  assert_shares(run_unknown_writes(SPLIT_ALWAYS, ACC_COMMUTATIVE, READ | WRITE | ACC_ATOMIC), 11,
                11, 10);
  assert_int_equal(last.plan->merges.items[0].blend.kind, BLEND_REDUCE);
  assert_int_equal(last.plan->transferred_bytes, 21 * ROW);
  assert_int_equal(run_rows(A, 0, ROWS)->transferred_bytes, 0);
}

TEST(a_scatter_is_merged_only_where_that_pays) {
  assert_shares(run_unknown_writes(SPLIT_ALWAYS, 0, WRITE), 11, 11, 10);
  assert_int_equal(last.plan->merges.items[0].blend.kind, BLEND_CHANGES);
  assert_shares(run_unknown_writes(SPLIT_AUTO, 0, WRITE), ROWS, 0, 0);
}

TEST(a_merge_that_does_not_pay_says_so) {
  assert_reason(run_unknown_writes(SPLIT_AUTO, 0, WRITE),
                "it has too little work to pay for merging the ranks' copies of 'b'");
}

TEST(data_that_would_not_fit_is_merged_at_any_cost) {
  run_unknown_writes(SPLIT_AUTO, 0, WRITE);
  planner.tuning.is_crowded = true;
  planner.tuning.split_work = 1e9;
  assert_shares(run_rows(A, 0, ROWS), 11, 11, 10);
}

TEST(the_array_that_cannot_be_merged_takes_the_blame) {
  for (int culprit = A; culprit <= B; culprit++) {
    begin_with_rows(3, culprit ? SPLIT_AUTO : SPLIT_ALWAYS);
    planner.tuning.split_work = 0;
    begin_kernel();
    touch(&s, culprit, node(&s, ACC_OP_UNKNOWN, 0, 0), READ | WRITE);
    touch(&s, !culprit, node(&s, ACC_OP_UNKNOWN, 0, 0), WRITE);
    assert_int_equal(run_rows(A, 0, ROWS)->verdict.obstacle, OBSTACLE_WRITES_OVERLAP);
    assert_int_equal(last.plan->verdict.array, culprit);
  }
}

TEST(neighbours_merge_only_the_rows_that_both_update) {
  begin_with_rows(4, SPLIT_ALWAYS);
  begin_kernel();
  s.arrays[B].flags = ACC_COMMUTATIVE;
  s.arrays[B].type = ACC_INT64;
  touch_at(B, 0, 0, READ | WRITE | ACC_ATOMIC);
  touch_at(B, 1, 0, READ | WRITE | ACC_ATOMIC);
  for (int step = 0; step < 6; step++) {
    const struct plan *plan = run_rows(A, 0, ROWS - 1);
    assert_int_equal(plan->loop, 0);
    assert_int_equal(plan->merges.count, 3);
    for (int i = 0; i < 3; i++)
      assert_int_equal(merge_traffic(&plan->merges.items[i]), ROW);
    assert_in_range(window_bytes(arrays[B]->parts[1].window), 9 * ROW, 11 * ROW);
    assert_true(step < 3 || !last.is_new);
  }
}

enum { PLANES = 4, PLANE_ROWS = ROWS / PLANES, PLANE = PLANE_ROWS * COLUMNS };

/* A loop over planes and their cells alternates with one that needs all planes of a cell. */
TEST(a_loop_comes_round_to_the_split_of_its_reader) {
  for (int rank_count = 2; rank_count <= 5; rank_count++) {
    begin_with_rows(rank_count, SPLIT_ALWAYS);
    for (int step = 0; step < 4; step++) {
      begin_kernel();
      int64_t element = cell(&s, index_plus(&s, 0, 0), PLANE, index_plus(&s, 1, 0));
      touch(&s, A, element, READ);
      touch(&s, B, element, WRITE);
      run_over(A, (struct acc_bounds){0, 1, PLANES}, (struct acc_bounds){0, 1, PLANE});
      int64_t moved = last.plan->transferred_bytes;
      begin_kernel();
      int64_t plane = node(&s, ACC_OP_COUNTER, number(&s, PLANES), 0);
      element = cell(&s, plane, PLANE, index_plus(&s, 0, 0));
      touch(&s, B, element, READ);
      touch(&s, A, element, WRITE);
      run_over(A, (struct acc_bounds){0, 1, PLANE}, (struct acc_bounds){0, 1, 1});
      assert_true(!step || moved + last.plan->transferred_bytes == 0);
    }
  }
}

TEST(blocks_of_several_planes_share_a_small_window_whatever_their_gaps) {
  const int64_t used[][3] = {{0, 1, 2}, {1, 2, 3}, {0, 1, 3}};
  for (int i = 0; i < COUNT(used); i++) {
    begin_with_rows(4, SPLIT_ALWAYS);
    begin_kernel();
    for (int level = 0; level < 3; level++)
      touch_at(A, used[i][level] * PLANE_ROWS, 0, level ? READ : WRITE);
    run_over(A, (struct acc_bounds){0, 1, PLANE_ROWS}, (struct acc_bounds){1, 1, COLUMNS - 2});
    for (int rank = 0; rank < 4; rank++)
      assert_in_range(window_bytes(arrays[A]->parts[rank].window), 5 * ROW,
                      (used[i][2] - used[i][0] + 1) * 2 * ROW);
  }
}

TEST(weights_size_the_shares) {
  begin_with_rows(3, SPLIT_ALWAYS);
  planner.tuning.weight_sums = (int64_t[]){0, 2, 3, 4};
  begin_copy();
  assert_shares(run_rows(A, 0, ROWS), 16, 8, 8);
  assert_int_equal(run_rows(B, 1, ROWS - 1)->transferred_bytes, 0);
}

TEST(a_hint_on_the_columns_picks_their_loop_and_pitched_windows) {
  begin_job(2, SPLIT_ALWAYS);
  copy_in(A, ACC_PARTITION, 8, ROW);
  create(B, ACC_PARTITION, 8, ROW);
  begin_copy();
  assert_int_equal(run_rows(A, 0, ROWS)->loop, 1);
  assert_int_equal(last.plan->transferred_bytes, 0);
  assert_true(
      window_equal(arrays[B]->parts[1].window, (struct window){ROW / 2, ROW / 2, ROWS, ROW, 0, 0}));
}

TEST(a_flat_only_array_loses_its_pitch) {
  a_hint_on_the_columns_picks_their_loop_and_pitched_windows(NULL);
  begin_copy();
  s.arrays[1].flags = ACC_FLAT_ONLY;
  run_rows(A, 0, ROWS);
  assert_int_equal(arrays[A]->parts[1].window.pitch, ROW);
  assert_int_equal(arrays[B]->parts[1].window.pitch, 0);
}

TEST(bytes_that_nobody_wrote_never_move) {
  begin_with_rows(3, SPLIT_ALWAYS);
  create(A, ACC_NO_HINT, ROW, ROWS * ROW);
  begin_stencil();
  assert_int_equal(run_rows(A, 1, ROWS - 2)->transferred_bytes, 0);
}

TEST(a_write_that_may_not_happen_fetches_the_old_values) {
  begin_with_rows(2, SPLIT_ALWAYS);
  begin_kernel();
  touch_at(1, 0, 0, ACC_WRITES);
  assert_int_equal(run_rows(A, 0, ROWS - 2)->transfer_count, 1);
  assert_ranges(&last.plan->transfers[0].bytes, {15 * ROW, 16 * ROW});
}

TEST(an_unknown_read_fetches_the_whole_array_once) {
  begin_with_rows(2, SPLIT_ALWAYS);
  begin_copy();
  touch(&s, 0, node(&s, ACC_OP_UNKNOWN, 0, 0), READ);
  assert_int_equal(run_rows(A, 0, ROWS)->transferred_bytes, ROWS * ROW);
  assert_int_equal(run_rows(A, 0, ROWS)->transferred_bytes, 0);
}

TEST(a_broadcast_array_is_everywhere_from_the_start) {
  begin_with_rows(3, SPLIT_ALWAYS);
  copy_in(A, ACC_BROADCAST, ROW, ROWS * ROW);
  begin_copy();
  touch(&s, 0, node(&s, ACC_OP_UNKNOWN, 0, 0), READ);
  assert_int_equal(run_rows(A, 0, ROWS)->transferred_bytes, 0);
}

TEST(auto_leaves_little_work_on_one_rank) {
  begin_with_rows(3, SPLIT_AUTO);
  begin_copy();
  assert_shares(run_rows(A, 0, ROWS), ROWS, 0, 0);
  assert_reason(last.plan, "it has too little work to pay for a split");
}

TEST(a_plan_outlives_the_arrays_that_it_was_made_for) {
  begin_with_rows(3, SPLIT_ALWAYS);
  begin_copy();
  run_rows(A, 0, ROWS);
  copy_in(A, ACC_NO_HINT, ROW, ROWS * ROW);
  copy_in(B, ACC_NO_HINT, ROW, ROWS * ROW);
  run_rows(A, 0, ROWS);
  assert_false(last.is_new);
}

TEST(a_full_cache_starts_afresh) {
  begin_with_rows(2, SPLIT_ALWAYS);
  begin_copy();
  for (int i = 0; i < ROWS * COLUMNS; i++) {
    run_over(A, (struct acc_bounds){0, 1, 1 + i / COLUMNS},
             (struct acc_bounds){0, 1, 1 + i % COLUMNS});
    assert_int_equal(last.number, i % PLANNER_MAX_PLANS);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(thirty_two_iterations_on_three_ranks_are_11_11_and_10),
      cmocka_unit_test(a_downward_loop_runs_where_the_rows_were_dealt),
      cmocka_unit_test(a_stencil_that_swaps_its_arrays_moves_only_halo_rows),
      cmocka_unit_test(a_loop_with_slightly_different_bounds_moves_nothing),
      cmocka_unit_test(a_boundary_loop_runs_where_its_data_is),
      cmocka_unit_test(a_large_loop_is_balanced_afresh_after_an_unsplit_write),
      cmocka_unit_test(a_dependence_between_rows_splits_the_columns),
      cmocka_unit_test(reading_what_another_rank_writes_forbids_the_split),
      cmocka_unit_test(a_promise_of_independence_excuses_a_write_that_may_not_happen),
      cmocka_unit_test(a_promise_excuses_nothing_atomic_and_nothing_inside_an_ordered_loop),
      cmocka_unit_test(a_stencil_runs_its_interior_while_the_halo_travels),
      cmocka_unit_test(a_row_that_all_ranks_read_goes_down_a_tree),
      cmocka_unit_test(in_an_all_gather_each_rank_has_one_partner_a_round),
      cmocka_unit_test(a_distant_row_is_a_second_piece_of_the_window),
      cmocka_unit_test(a_histogram_fetches_its_bins_to_one_rank),
      cmocka_unit_test(a_scatter_is_merged_only_where_that_pays),
      cmocka_unit_test(a_merge_that_does_not_pay_says_so),
      cmocka_unit_test(data_that_would_not_fit_is_merged_at_any_cost),
      cmocka_unit_test(the_array_that_cannot_be_merged_takes_the_blame),
      cmocka_unit_test(neighbours_merge_only_the_rows_that_both_update),
      cmocka_unit_test(a_loop_comes_round_to_the_split_of_its_reader),
      cmocka_unit_test(blocks_of_several_planes_share_a_small_window_whatever_their_gaps),
      cmocka_unit_test(weights_size_the_shares),
      cmocka_unit_test(a_hint_on_the_columns_picks_their_loop_and_pitched_windows),
      cmocka_unit_test(a_flat_only_array_loses_its_pitch),
      cmocka_unit_test(bytes_that_nobody_wrote_never_move),
      cmocka_unit_test(a_write_that_may_not_happen_fetches_the_old_values),
      cmocka_unit_test(an_unknown_read_fetches_the_whole_array_once),
      cmocka_unit_test(a_broadcast_array_is_everywhere_from_the_start),
      cmocka_unit_test(auto_leaves_little_work_on_one_rank),
      cmocka_unit_test(a_plan_outlives_the_arrays_that_it_was_made_for),
      cmocka_unit_test(a_full_cache_starts_afresh),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
