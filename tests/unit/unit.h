/* cmocka with the headers that it needs, and what several tests share. */
#ifndef ACCCLUSTER_TESTS_UNIT_H
#define ACCCLUSTER_TESTS_UNIT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "support/ranges.h"

#define TEST(name) static void name(__attribute__((unused)) void **state)
#define COUNT(array) ((int64_t)(sizeof(array) / sizeof *(array)))

/* A number from low to high inclusive. The same seed gives the same numbers everywhere. */
static inline int64_t pick(uint64_t *seed, int64_t low, int64_t high) {
  *seed = *seed * 6364136223846793005u + 1442695040888963407u;
  return low + (int64_t)((*seed >> 33) % (uint64_t)(high - low + 1));
}

/* assert_ranges(&set, {0, 8}, {16, 24}) */
#define assert_ranges(set, ...)                                                                    \
  do {                                                                                             \
    const struct range expected[] = {__VA_ARGS__};                                                 \
    assert_int_equal((set)->count, COUNT(expected));                                               \
    for (int64_t piece = 0; piece < COUNT(expected); piece++) {                                    \
      assert_int_equal((set)->items[piece].start, expected[piece].start);                          \
      assert_int_equal((set)->items[piece].end, expected[piece].end);                              \
    }                                                                                              \
  } while (0)

#endif
