/* The whole runtime through its ABI, with kernels written here and no compiler. It runs alone and
 * under mpiexec, with either device's schedules. */
#include "sketch.h"
#include "unit.h"

#include <stdbool.h>
#include <string.h>

enum { ROWS = 45, COLUMNS = 101 };
static int64_t a[ROWS][COLUMNS], b[ROWS][COLUMNS];

/* Every kernel here has two loops, two arrays and one scalar. */
#define SOURCE(body)                                                                               \
  "#ifndef ACC_GROUP_SIZE\n#define ACC_GROUP_SIZE 0\n#endif\n"                                     \
  "#ifndef ACC_PITCHED_0\n#define ACC_PITCHED_0 0\n#endif\n"                                       \
  "#ifndef ACC_PITCHED_1\n#define ACC_PITCHED_1 0\n#endif\n"                                       \
  "#define A(i, j) *at(array0, words.w + 6, ACC_PITCHED_0, (i) * 101 + (j))\n"                     \
  "#define B(i, j) *at(array1, words.w + 10, ACC_PITCHED_1, (i) * 101 + (j))\n"                    \
  "typedef struct { long w[15]; } acc_words;\n"                                                    \
  "global long *at(global char *buffer, const long *w, int pitched, long element) {\n"             \
  "  long x = element * 8, skipped = pitched ? mul_hi((ulong)(x + w[1]), (ulong)w[2]) : 0;\n"      \
  "  return (global long *)(buffer + (w[0] + x - skipped * w[3]));\n"                              \
  "}\n"                                                                                            \
  "kernel void acc_main(acc_words words, global ulong *results, global char *array0,\n"            \
  "                     global char *array1) {\n"                                                  \
  "  long sum = 0, scalar = words.w[14];\n"                                                        \
  "  for (long y = get_global_id(1); y < words.w[2]; y += get_global_size(1))\n"                   \
  "    for (long x = get_global_id(0); x < words.w[5]; x += get_global_size(0)) {\n"               \
  "      long i = words.w[0] + y * words.w[1], j = words.w[3] + x * words.w[4];\n" body "\n"       \
  "      if (ACC_SCHEDULE == 0) return;\n"                                                         \
  "    }\n"                                                                                        \
  "#if ACC_GROUP_SIZE\n"                                                                           \
  "  local long parts[ACC_GROUP_SIZE];\n"                                                          \
  "  int lane = get_local_id(1) * get_local_size(0) + get_local_id(0);\n"                          \
  "  parts[lane] = sum;\n"                                                                         \
  "  barrier(CLK_LOCAL_MEM_FENCE);\n"                                                              \
  "  for (int k = 1; !lane && k < ACC_GROUP_SIZE; k++) sum += parts[k];\n"                         \
  "  if (!lane) results[4 + get_group_id(1) * get_num_groups(0) + get_group_id(0)] = sum;\n"       \
  "#endif\n"                                                                                       \
  "}\n"

static struct sketch stencil, total;

static void touch_at(struct sketch *s, int array, int64_t di, int64_t dj, int64_t flags) {
  touch(s, array, cell(s, index_plus(s, 0, di), COLUMNS, index_plus(s, 1, dj)), flags);
}

static int sketch_kernels(__attribute__((unused)) void **state) {
  sketch_begin(&stencil, 2, 2);
  stencil.kernel.scalar_count = 1;
  stencil.kernel.source = SOURCE("B(i, j) = (A(i - 1, j) + 2 * A(i + 1, j) + 3 * A(i, j - 1) +"
                                 "           4 * A(i, j + 1) + scalar) % 1009;");
  stencil.kernel.source_for_overlap = SOURCE("B(i, j) = -1;");
  for (int offset = -1; offset <= 1; offset += 2) {
    touch_at(&stencil, 0, offset, 0, READ);
    touch_at(&stencil, 0, 0, offset, READ);
  }
  touch_at(&stencil, 1, 0, 0, WRITE);

  static const struct acc_reduction sum = {.name = "sum", .reducer = ACC_SUM, .type = ACC_INT64};
  sketch_begin(&total, 2, 2);
  total.kernel.scalar_count = total.kernel.reduction_count = 1;
  total.kernel.reductions = &sum;
  total.kernel.source = total.kernel.source_for_overlap = SOURCE("sum += A(i, j);");
  touch_at(&total, 0, 0, 0, READ);
  return 0;
}

static void fill(int64_t first[ROWS][COLUMNS], int64_t second[ROWS][COLUMNS]) {
  for (int i = 0; i < ROWS; i++)
    for (int j = 0; j < COLUMNS; j++) {
      first[i][j] = (i * 31 + j * j) % 97;
      second[i][j] = -i - j;
    }
}

static void smooth_on_host(int64_t from[ROWS][COLUMNS], int64_t to[ROWS][COLUMNS], int scalar) {
  for (int i = 1; i < ROWS - 1; i++)
    for (int j = 1; j < COLUMNS - 1; j++)
      to[i][j] =
          (from[i - 1][j] + 2 * from[i + 1][j] + 3 * from[i][j - 1] + 4 * from[i][j + 1] + scalar) %
          1009;
}

static void smooth_rows(void *from, void *to, int64_t rows, int64_t bytes, uint64_t scalar) {
  acccluster_v1_launch(&stencil.kernel, (struct acc_bounds[]){{1, 1, rows}, {1, 1, COLUMNS - 2}},
                       (struct acc_array_argument[]){{from, bytes}, {to, bytes}}, &scalar, NULL);
}

static void add_rows(void *array, int64_t first, int64_t count, int64_t *sum) {
  acccluster_v1_launch(&total.kernel, (struct acc_bounds[]){{first, 1, count}, {0, 1, COLUMNS}},
                       (struct acc_array_argument[]){{array, 0}, {NULL, 0}}, (uint64_t[]){0},
                       (void *[]){sum});
}

static int64_t add_on_host(int64_t array[ROWS][COLUMNS], int first, int count) {
  int64_t sum = 0;
  for (int i = first; i < first + count; i++)
    for (int j = 0; j < COLUMNS; j++)
      sum += array[i][j];
  return sum;
}

#define BLOCK(how, array, row, rows, column, columns, column_hint)                                 \
  {                                                                                                \
    .kind = (how), .name = #array, .base = (array), .element_bytes = 8, .dimension_count = 2,      \
    .dimensions = (struct acc_dimension[]) {                                                       \
      {.lower = (row), .length = (rows), .stride = 8 * COLUMNS}, {                                 \
        .lower = (column), .length = (columns), .stride = 8, .hint = (column_hint)                 \
      }                                                                                            \
    }                                                                                              \
  }
#define SOME_ROWS(how, array, row, rows) BLOCK(how, array, row, rows, 0, COLUMNS, ACC_NO_HINT)
#define WHOLE(how, array) SOME_ROWS(how, array, 0, ROWS)
#define DIRECTIVE(...)                                                                             \
  (&(struct acc_directive){.site = {__FILE__, __LINE__},                                           \
                           .clause_count = COUNT(((struct acc_clause[]){__VA_ARGS__})),            \
                           .clauses = (struct acc_clause[]){__VA_ARGS__}})

static int64_t want_a[ROWS][COLUMNS], want_b[ROWS][COLUMNS];

static void fill_all(void) {
  fill(a, b);
  fill(want_a, want_b);
}

static void smooth_both(int steps) {
  for (int step = 0; step < steps; step++) {
    smooth_rows(step % 2 ? b : a, step % 2 ? a : b, ROWS - 2, 0, step);
    smooth_on_host(step % 2 ? want_b : want_a, step % 2 ? want_a : want_b, step);
  }
}

static void assert_as_on_host(void) {
  assert_memory_equal(a, want_a, sizeof a);
  assert_memory_equal(b, want_b, sizeof b);
}

static void smooth_in_region(const struct acc_directive *region, int steps) {
  fill_all();
  acccluster_v1_data_begin(region);
  smooth_both(steps);
  acccluster_v1_data_end(region);
  assert_as_on_host();
}

TEST(a_long_run_of_swapping_stencils_matches_the_host) {
  smooth_in_region(DIRECTIVE(WHOLE(ACC_COPY, a), WHOLE(ACC_COPY, b)), 1100);
}

TEST(so_does_one_that_is_partitioned_by_columns) {
  smooth_in_region(DIRECTIVE(BLOCK(ACC_COPY, a, 0, ROWS, 0, COLUMNS, ACC_PARTITION),
                             BLOCK(ACC_COPY, b, 0, ROWS, 0, COLUMNS, ACC_PARTITION)),
                   9);
}

TEST(copyout_leaves_unwritten_bytes_alone_and_need_not_include_index_0) {
  smooth_in_region(DIRECTIVE(WHOLE(ACC_COPYIN, a), SOME_ROWS(ACC_COPYOUT, b, 1, ROWS - 2)), 1);
}

TEST(copyout_and_copyin_of_one_variable_make_a_copy) {
  smooth_in_region(DIRECTIVE(SOME_ROWS(ACC_COPYOUT, a, 1, ROWS - 2), WHOLE(ACC_COPYIN, a),
                             WHOLE(ACC_COPYIN, b), WHOLE(ACC_COPYOUT, b)),
                   2);
}

TEST(whole_variables_are_copied_implicitly) {
  fill_all();
  smooth_rows(a, b, ROWS - 2, sizeof a, 5);
  smooth_on_host(want_a, want_b, 5);
  assert_as_on_host();
}

TEST(arguments_in_one_mapping_use_the_source_for_overlap) {
  const struct acc_directive *region = DIRECTIVE(WHOLE(ACC_COPY, a));
  fill_all();
  acccluster_v1_data_begin(region);
  smooth_rows(a, a[20], 10, 0, 0);
  acccluster_v1_data_end(region);
  assert_int_equal(a[21][1], -1);
  assert_int_equal(a[30][COLUMNS - 2], -1);
}

TEST(an_update_with_gaps_leaves_them_alone_both_ways) {
  fill_all();
  acccluster_v1_enter_data(DIRECTIVE(WHOLE(ACC_COPYIN, a), WHOLE(ACC_COPYIN, b)));
  smooth_both(2);
  memset(a, 0, sizeof a);
  acccluster_v1_update(DIRECTIVE(BLOCK(ACC_UPDATE_SELF, a, 2, 40, 90, 11, ACC_NO_HINT)));
  acccluster_v1_update(DIRECTIVE(BLOCK(ACC_UPDATE_DEVICE, a, 0, ROWS, 7, 2, ACC_NO_HINT)));
  for (int i = 0; i < ROWS; i++) {
    for (int j = 0; j < COLUMNS; j++)
      assert_int_equal(a[i][j], 2 <= i && i < 42 && j >= 90 ? want_a[i][j] : 0);
    want_a[i][7] = want_a[i][8] = 0;
  }
  smooth_both(1);
  acccluster_v1_exit_data(DIRECTIVE(WHOLE(ACC_COPYOUT, a), WHOLE(ACC_COPYOUT, b)));
  assert_as_on_host();
}

static bool is_present(int64_t *element) {
  int64_t old = (*element)++;
  bool differs = acccluster_v1_device_value(&total.kernel.site, element, 8) != (uint64_t)*element;
  *element = old;
  return differs;
}

TEST(data_stays_until_both_counts_are_zero) {
  const struct acc_directive *region = DIRECTIVE(WHOLE(ACC_COPY, a));
  struct acc_directive *drop = DIRECTIVE(WHOLE(ACC_DELETE, a));
  acccluster_v1_data_begin(region);
  acccluster_v1_exit_data(drop);
  for (int i = 0; i < 3; i++)
    acccluster_v1_enter_data(DIRECTIVE(SOME_ROWS(ACC_CREATE, a, 3, 4)));
  acccluster_v1_data_end(region);
  acccluster_v1_exit_data(drop);
  assert_true(is_present(&a[40][0]));
  drop->flags = ACC_FINALIZE;
  acccluster_v1_exit_data(drop);
  assert_false(is_present(&a[40][0]));
}

TEST(a_reduction_goes_to_the_device_copy_of_a_present_variable) {
  int64_t sum = 7;
  const struct acc_directive *region = DIRECTIVE(
      WHOLE(ACC_COPYIN, a), {.kind = ACC_COPY, .name = "sum", .base = &sum, .element_bytes = 8});
  fill_all();
  acccluster_v1_data_begin(region);
  add_rows(a, 0, ROWS, &sum);
  add_rows(a, 5, 0, &sum);
  assert_int_equal(sum, 7);
  acccluster_v1_data_end(region);
  assert_int_equal(sum, 7 + add_on_host(a, 0, ROWS));
}

TEST(the_footprint_picks_among_sections_of_one_array) {
  const struct acc_directive *region =
      DIRECTIVE(SOME_ROWS(ACC_COPYIN, a, 0, 10), SOME_ROWS(ACC_COPYIN, a, 20, 10),
                SOME_ROWS(ACC_COPY, b, 3, 0));
  fill_all();
  acccluster_v1_data_begin(region);
  int64_t sum = 0;
  add_rows(a, 20, 10, &sum);
  add_rows(a, 0, 10, &sum);
  acccluster_v1_data_end(region);
  assert_int_equal(sum, add_on_host(a, 0, 10) + add_on_host(a, 20, 10));
}

TEST(windows_keep_their_data_as_they_grow) {
  const struct acc_directive *region =
      DIRECTIVE(BLOCK(ACC_COPY, a, 0, ROWS, 0, COLUMNS, ACC_PARTITION), WHOLE(ACC_COPY, b));
  fill_all();
  acccluster_v1_data_begin(region);
  for (int rows = 1; rows <= ROWS; rows += 2) {
    int64_t sum = 0;
    add_rows(a, ROWS - rows, rows, &sum);
    assert_int_equal(sum, add_on_host(want_a, ROWS - rows, rows));
    if (rows > ROWS / 2)
      smooth_both(2);
  }
  acccluster_v1_data_end(region);
  assert_as_on_host();
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_long_run_of_swapping_stencils_matches_the_host),
      cmocka_unit_test(so_does_one_that_is_partitioned_by_columns),
      cmocka_unit_test(copyout_leaves_unwritten_bytes_alone_and_need_not_include_index_0),
      cmocka_unit_test(copyout_and_copyin_of_one_variable_make_a_copy),
      cmocka_unit_test(whole_variables_are_copied_implicitly),
      cmocka_unit_test(arguments_in_one_mapping_use_the_source_for_overlap),
      cmocka_unit_test(an_update_with_gaps_leaves_them_alone_both_ways),
      cmocka_unit_test(data_stays_until_both_counts_are_zero),
      cmocka_unit_test(a_reduction_goes_to_the_device_copy_of_a_present_variable),
      cmocka_unit_test(the_footprint_picks_among_sections_of_one_array),
      cmocka_unit_test(windows_keep_their_data_as_they_grow),
  };
  return cmocka_run_group_tests(tests, sketch_kernels, NULL);
}
