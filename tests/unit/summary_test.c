#include "plan/summary.h"
#include "support/integers.h"
#include "unit.h"

#include <string.h>

enum { MOST_ELEMENTS = 3000, ORIGIN = 13 };

static int64_t values[MOST_ELEMENTS];

/* A band with a few strays, or now and then anything that the type holds. */
static struct summary *random_summary(uint64_t *seed, int64_t count, int64_t size, bool is_exact) {
  static char data[sizeof values];
  int64_t spare = 64 - 8 * size;
  bool is_wild = !pick(seed, 0, 3);
  for (int64_t i = 0; i < count; i++) {
    int64_t value = pick(seed, 0, 200) ? i + pick(seed, -5, 5) : pick(seed, -9000, 9000);
    values[i] = (int64_t)((is_wild ? hash_word(*seed, i) : (uint64_t)value) << spare) >> spare;
    memcpy(data + i * size, &values[i], size);
  }
  struct range bytes = {ORIGIN, ORIGIN + count * size};
  struct summary *summary = summary_new(1, bytes, size, is_exact);
  int64_t cut = pick(seed, 1, count) * size;
  summary_add(summary, (struct range){ORIGIN, ORIGIN + cut}, data);
  if (cut < count * size)
    summary_add(summary, (struct range){ORIGIN + cut, bytes.end}, data + cut);
  summary_finish(summary);
  return summary;
}

static bool holds(struct spread spread, int64_t value) {
  for (int i = 0; i < spread.count; i++)
    if (spread.parts[i].low <= value && value <= spread.parts[i].high)
      return true;
  return false;
}

static void check_range(const struct summary *summary, int64_t first, int64_t last) {
  int64_t size = summary->element_bytes, low = INT64_MAX, high = INT64_MIN;
  struct range bytes = {ORIGIN + first * size, ORIGIN + (last + 1) * size};
  struct spread spread = summary_spread(summary, &(struct ranges){&bytes, 1, 0});
  for (int64_t i = first; i <= last; i++) {
    assert_true(holds(spread, values[i]));
    low = smaller(low, values[i]);
    high = larger(high, values[i]);
  }
  if (summary->elements) {
    assert_int_equal(spread.parts[0].low, low);
    assert_int_equal(spread.parts[spread.count - 1].high, high);
  }
}

TEST(spreads_cover_their_elements_and_exact_ones_end_with_them) {
  for (uint64_t round = 0, seed = 1; round < 200; round++) {
    int64_t count = pick(&seed, 1, MOST_ELEMENTS), size = 1 << round % 4;
    struct summary *summary = random_summary(&seed, count, size, pick(&seed, 0, 1));
    check_range(summary, 0, count - 1);
    for (int question = 0; question < 30; question++) {
      int64_t first = pick(&seed, 0, count - 1);
      check_range(summary, first, pick(&seed, first, count - 1));
    }
    summary_free(summary);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(spreads_cover_their_elements_and_exact_ones_end_with_them),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
