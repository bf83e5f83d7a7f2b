/* Sets of bytes, and the boxes that describe them, against arrays of flags. */
#include "unit.h"

#include "boxes.h"
#include "support/integers.h"

#include <assert.h>
#include <string.h>

enum { SPACE = 100000 };
static bool flags[SPACE];

static void add(struct byteset *set, int64_t start, int64_t bytes) {
  struct range range = {start, smaller(start + bytes, SPACE)};
  byteset_add(set, range);
  memset(flags + start, true, range_bytes(range));
}

static void paint(struct box box, bool *painted) {
  if (!box.axis_count) {
    for (int64_t byte = box.start; byte < box.start + box.bytes; byte++) {
      assert(0 <= byte && byte < SPACE);
      assert_false(painted[byte]);
      painted[byte] = true;
    }
    return;
  }
  struct box_axis axis = box.axes[--box.axis_count];
  assert_true(!box.axis_count || box.axes[box.axis_count - 1].stride < axis.stride);
  for (int64_t i = 0; i < axis.count; i++, box.start += axis.stride)
    paint(box, painted);
}

/* Frees the set, and clears the flags. */
static void check(struct byteset *set, struct boxes *boxes) {
  static bool listed[SPACE], painted[SPACE];
  memset(listed, false, SPACE);
  memset(painted, false, SPACE);
  FOR_EACH_RUN (run, set) {
    assert_true(run.end <= SPACE && (!run.start || !flags[run.start - 1]));
    memset(listed + run.start, true, range_bytes(run));
  }
  assert_memory_equal(listed, flags, SPACE);
  boxes_describe(set, boxes);
  for (int i = 0; i < boxes->count; i++)
    paint(boxes->items[i], painted);
  int64_t bytes = 0, wrong = 0;
  for (int64_t byte = 0; byte < SPACE; byte++) {
    bytes += flags[byte];
    wrong += flags[byte] != painted[byte] && (flags[byte] || !boxes->is_coarse);
  }
  assert_int_equal(wrong, 0);
  assert_int_equal(boxes->bytes, bytes);
  byteset_free(set);
  memset(flags, false, SPACE);
}

TEST(random_sets_have_their_bytes_and_no_others) {
  int coarse = 0;
  for (uint64_t trial = 1; trial <= 200; trial++) {
    uint64_t seed = trial;
    struct byteset set = {0};
    struct boxes boxes;
    for (int64_t count = pick(&seed, 0, trial % 4 ? 12 : 400); count > 0; count--) {
      int64_t unit = 8 >> (pick(&seed, 0, 7) ? 0 : pick(&seed, 0, 3));
      int64_t bytes = unit * pick(&seed, 1, trial % 2 ? 9000 : 4), gap = unit * pick(&seed, 0, 9);
      int64_t start = unit * pick(&seed, 0, SPACE / unit - 1);
      for (int64_t left = pick(&seed, 1, 6); left-- && start < SPACE; start += bytes + gap)
        add(&set, start, bytes);
    }
    check(&set, &boxes);
    coarse += boxes.is_coarse;
  }
  assert_in_range(coarse, 1, 100);
}

TEST(any_two_faces_of_a_grid_are_described_exactly) {
  enum { PLANES = 15, ROWS = 17, COLUMNS = 19 };
  for (int faces = 0; faces < 2 * COLUMNS * COLUMNS; faces++) {
    int margin = faces % 2, columns[] = {faces / 2 % COLUMNS, faces / 2 / COLUMNS};
    struct byteset set = {0};
    struct boxes boxes;
    for (int64_t plane = margin; plane < PLANES - margin; plane++)
      for (int64_t row = margin; row < ROWS - margin; row++)
        for (int face = 0; face < 2; face++)
          add(&set, 8 * ((plane * ROWS + row) * COLUMNS + columns[face]), 8);
    check(&set, &boxes);
    assert_false(boxes.is_coarse);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(random_sets_have_their_bytes_and_no_others),
      cmocka_unit_test(any_two_faces_of_a_grid_are_described_exactly),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
