#include "data/specialise.h"
#include "unit.h"

#include <string.h>

static void assert_version(struct version got, int64_t number, uint64_t sizes) {
  assert_int_equal(got.number, number);
  assert_int_equal(got.sizes, sizes);
}

TEST(a_size_that_changes_is_dropped_and_the_others_stay) {
  struct versions versions = {0};
  assert_version(versions_choose(&versions, 5, (uint64_t[]){100, 7, 0}), 1, 5);
  assert_version(versions_choose(&versions, 5, (uint64_t[]){100, 8, 0}), 1, 5);
  assert_version(versions_choose(&versions, 5, (uint64_t[]){100, 7, 1}), 2, 1);
  assert_version(versions_choose(&versions, 5, (uint64_t[]){100, 7, 2}), 2, 1);
  assert_version(versions_choose(&versions, 5, (uint64_t[]){100, 7, 0}), 1, 5);
}

TEST(versions_are_few_and_each_always_gets_the_values_built_into_it) {
  enum { SCALARS = 6 };
  uint64_t seed = 3;
  for (int round = 0; round < 2000; round++) {
    struct versions versions = {0};
    uint64_t sizes = pick(&seed, 0, (1 << SCALARS) - 1), built[MOST_VERSIONS][SCALARS];
    for (int launch = 0, built_count = 0; launch < 30; launch++) {
      uint64_t scalars[SCALARS];
      for (int n = 0; n < SCALARS; n++)
        scalars[n] = !pick(&seed, 0, 9);
      struct version got = versions_choose(&versions, sizes, scalars);
      assert_in_range(got.number, 1, MOST_VERSIONS);
      assert_int_equal(got.sizes & ~sizes, 0);
      if (got.number > built_count)
        memcpy(built[built_count++], scalars, sizeof scalars);
      for (int n = 0; n < SCALARS; n++)
        assert_true(!(got.sizes >> n & 1) || built[got.number - 1][n] == scalars[n]);
    }
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_size_that_changes_is_dropped_and_the_others_stay),
      cmocka_unit_test(versions_are_few_and_each_always_gets_the_values_built_into_it),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
