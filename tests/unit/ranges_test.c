/* Range sets, boxes and windows against plain arrays of flags. */
#include "support/box.h"
#include "support/window.h"
#include "unit.h"

enum { SIZE = 200, ROUNDS = 3000 };

static struct ranges random_set(uint64_t *seed, bool flags[SIZE]) {
  struct ranges set = {0};
  for (int64_t pieces = pick(seed, 0, 12); pieces > 0; pieces--) {
    int64_t start = pick(seed, 0, SIZE - 30), end = start + pick(seed, 0, pick(seed, 1, 30));
    ranges_push(&set, (struct range){start, end});
    for (int64_t byte = start; byte < end; byte++)
      flags[byte] = true;
  }
  ranges_sort(&set);
  return set;
}

static void assert_canonical(const struct ranges *set) {
  for (size_t i = 0; i < set->count; i++) {
    assert_true(set->items[i].start < set->items[i].end);
    assert_true(i == 0 || set->items[i - 1].end < set->items[i].start);
  }
}

TEST(set_operations_agree_with_flags) {
  for (uint64_t round = 0, seed = 1; round < ROUNDS; round++) {
    bool in_a[SIZE] = {0}, in_b[SIZE] = {0};
    struct ranges a = random_set(&seed, in_a), b = random_set(&seed, in_b);
    struct ranges sets[] = {ranges_intersection(&a, &b), ranges_copy(&a), ranges_copy(&a), a, b};
    ranges_add(&sets[1], &b);
    ranges_remove(&sets[2], &b);
    int64_t common = 0;
    for (int byte = 0; byte < SIZE; byte++) {
      assert_int_equal(ranges_contain(&sets[0], byte), in_a[byte] && in_b[byte]);
      assert_int_equal(ranges_contain(&sets[1], byte), in_a[byte] || in_b[byte]);
      assert_int_equal(ranges_contain(&sets[2], byte), in_a[byte] && !in_b[byte]);
      common += in_a[byte] && in_b[byte];
    }
    assert_int_equal(ranges_common_bytes(&a, &b), common);
    for (int i = 0; i < COUNT(sets); i++) {
      assert_canonical(&sets[i]);
      ranges_free(&sets[i]);
    }
  }
}

static void mark_box(const struct box *box, int axis, int64_t start, bool flags[SIZE]) {
  for (int64_t i = 0; axis < box->axis_count && i < box->axes[axis].count; i++)
    mark_box(box, axis + 1, start + i * box->axes[axis].stride, flags);
  for (int64_t byte = start; axis == box->axis_count && byte < start + box->bytes; byte++)
    if (0 <= byte && byte < SIZE)
      flags[byte] = true;
}

TEST(a_box_is_exact_or_says_that_it_is_not) {
  for (uint64_t round = 0, seed = 2; round < ROUNDS; round++) {
    struct box box = {.start = pick(&seed, -80, SIZE)};
    box.bytes = pick(&seed, 1, 4);
    box.axis_count = (int)pick(&seed, 0, 3);
    for (int i = 0; i < box.axis_count; i++) {
      box.axes[i].stride = pick(&seed, 1, 40);
      box.axes[i].count = pick(&seed, 1, 6);
    }
    bool flags[SIZE] = {0}, exact = true;
    mark_box(&box, 0, box.start, flags);
    int64_t most = pick(&seed, 1, 100);
    struct ranges set = box_ranges(box, (struct range){0, SIZE}, most, &exact);
    assert_canonical(&set);
    assert_in_range(set.count, 0, most);
    for (int byte = 0; byte < SIZE; byte++)
      assert_true(ranges_contain(&set, byte) == flags[byte] || (!exact && !flags[byte]));
    ranges_free(&set);
  }
}

TEST(a_huge_box_is_clamped_before_it_is_counted) {
  struct box column = {-(800LL << 31) + 16, 8, 1, {{800, 1LL << 32}}};
  bool exact = true;
  struct ranges set = box_ranges(column, (struct range){0, 2400}, 10, &exact);
  assert_true(exact);
  assert_ranges(&set, {16, 24}, {816, 824}, {1616, 1624});
  ranges_free(&set);
}

TEST(a_window_packs_its_rows_in_order) {
  struct window window = {.start = 10, .width = 7, .rows = 5, .pitch = 30};
  struct ranges rows = window_ranges(window, (struct range){0, SIZE});
  assert_true(window_covers(window, &rows));
  for (int64_t byte = 0, packed = 0; byte < SIZE; byte++) {
    struct stretch stretch = window_stretch(window, (struct range){byte, SIZE});
    bool inside = ranges_contain(&rows, byte);
    assert_int_equal(stretch.buffer_offset, inside ? packed++ : -1);
    assert_int_equal(ranges_contain(&rows, byte + stretch.bytes - 1), inside);
    assert_true(byte + stretch.bytes == SIZE ||
                ranges_contain(&rows, byte + stretch.bytes) != inside);
  }
  ranges_free(&rows);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(set_operations_agree_with_flags),
      cmocka_unit_test(a_box_is_exact_or_says_that_it_is_not),
      cmocka_unit_test(a_huge_box_is_clamped_before_it_is_counted),
      cmocka_unit_test(a_window_packs_its_rows_in_order),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
