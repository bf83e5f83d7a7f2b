#include "support/reduce.h"
#include "unit.h"

TEST(signedness_decides_the_maximum) {
  assert_int_equal((int8_t)reduce(ACC_MAX, ACC_INT8, 0xff, 1), 1);
  assert_int_equal((uint8_t)reduce(ACC_MAX, ACC_UINT8, 0xff, 1), 0xff);
  assert_int_equal(reduce(ACC_MIN, ACC_UINT64, UINT64_MAX, 1), 1);
}

TEST(bytes_above_the_type_are_ignored) {
  assert_int_equal(reduce(ACC_OR, ACC_INT16, 0xabcd0000, 0x12340000), 0);
  assert_int_equal(reduce(ACC_SUM, ACC_FLOAT, 0x123456783f800000, 0x3f800000), 0x40000000);
}

TEST(a_bool_stays_0_or_1) {
  assert_int_equal(reduce(ACC_SUM, ACC_BOOL, 1, 1), 1);
  assert_int_equal(reduce(ACC_BIT_XOR, ACC_BOOL, 1, 1), 0);
}

TEST(a_logical_reduction_of_doubles_gives_a_double) {
  const uint64_t one = 0x3ff0000000000000, two = 0x4000000000000000, minus_zero = 1ULL << 63;
  assert_int_equal(reduce(ACC_AND, ACC_DOUBLE, two, two), one);
  assert_int_equal(reduce(ACC_OR, ACC_DOUBLE, minus_zero, 0), 0);
}

TEST(arrays_combine_element_by_element) {
  int8_t peaks[] = {-5, 3, 9};
  reduce_array(ACC_MAX, ACC_INT8, peaks, (int8_t[]){-2, -4, 10}, 2);
  assert_memory_equal(peaks, ((int8_t[]){-2, 3, 9}), sizeof peaks);
  float turns[] = {0, 1, 2, 0};
  reduce_array(ACC_PRODUCT, ACC_COMPLEX_FLOAT, turns, (float[]){0, 1, 1, 3}, sizeof turns);
  assert_true(turns[0] == -1 && turns[1] == 0 && turns[2] == 2 && turns[3] == 6);
}

TEST(an_identity_changes_nothing) {
  for (int reducer = ACC_SUM; reducer <= ACC_BIT_XOR; reducer++) {
    assert_int_equal((int8_t)reduce(reducer, ACC_INT8, -77, reduce_identity(reducer, ACC_INT8)),
                     -77);
    assert_int_equal((int8_t)reduce(reducer, ACC_INT8, 77, reduce_identity(reducer, ACC_INT8)), 77);
    assert_int_equal(reduce(reducer, ACC_UINT64, -5, reduce_identity(reducer, ACC_UINT64)), -5);
  }
  const uint64_t minus_zero = (uint64_t)1 << 63;
  for (int reducer = ACC_SUM; reducer <= ACC_MIN; reducer++)
    assert_int_equal(reduce(reducer, ACC_DOUBLE, minus_zero, reduce_identity(reducer, ACC_DOUBLE)),
                     minus_zero);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(signedness_decides_the_maximum),
      cmocka_unit_test(bytes_above_the_type_are_ignored),
      cmocka_unit_test(a_bool_stays_0_or_1),
      cmocka_unit_test(a_logical_reduction_of_doubles_gives_a_double),
      cmocka_unit_test(arrays_combine_element_by_element),
      cmocka_unit_test(an_identity_changes_nothing),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
