/* A kernel's print log against the C library. */
#include "unit.h"

#include "support/format.h"
#include "support/print.h"

#include <string.h>

static char got[512];
static struct acc_format formats[] = {{"", 0}, {"word", 0}};
static struct acc_kernel kernel = {.loop_count = 1, .format_count = 2, .formats = formats};

static uint64_t real(double value) {
  uint64_t word = 0;
  memcpy(&word, &value, sizeof word);
  return word;
}

static FILE *begin(const char *format, int64_t argument_count) {
  formats[0] = (struct acc_format){format, argument_count};
  got[0] = 0;
  FILE *out = fmemopen(got, sizeof got, "w");
  assert_non_null(out);
  return out;
}

static const char *formatted(const char *format, const uint64_t *words, int64_t count) {
  FILE *out = begin(format, count);
  format_print(out, &kernel, 0, words);
  fclose(out);
  return got;
}

#define FORMATTED(format, ...)                                                                     \
  formatted(format, (uint64_t[]){__VA_ARGS__}, COUNT(((uint64_t[]){__VA_ARGS__})))

TEST(length_modifiers_narrow_a_sign_extended_word) {
  assert_string_equal(FORMATTED("%d %u %hhu %hx %zu %lld", -2, -2, -2, -2, -2, INT64_MIN),
                      "-2 4294967294 254 fffe 18446744073709551614 -9223372036854775808");
}

TEST(widths_and_precisions_may_be_arguments) {
  assert_string_equal(
      FORMATTED("%*d|%-*.*f|%.*s|%*c|%.f", 4, 7, 7, 2, real(0.1), 2, 1, -3, 'x', real(2.5)),
      "   7|0.10   |wo|x  |2");
}

TEST(random_conversions_match_the_library) {
  uint64_t seed = 2;
  for (int round = 0; round < 5000; round++) {
    char format[32], wanted[sizeof got], letter = "dioxXfeEgGa"[pick(&seed, 0, 10)];
    snprintf(format, sizeof format, "<%%%s%d.%d%c%%%%", &"-+ #0"[pick(&seed, 0, 5)],
             (int)pick(&seed, 1, 20), (int)pick(&seed, 0, 17), letter);
    int value = (int)pick(&seed, -99999, 99999);
    bool is_integer = strchr("dioxX", letter);
    if (is_integer)
      snprintf(wanted, sizeof wanted, format, value);
    else
      snprintf(wanted, sizeof wanted, format, value / 7.0);
    assert_string_equal(FORMATTED(format, is_integer ? (uint64_t)value : real(value / 7.0)),
                        wanted);
  }
}

TEST(a_bad_format_reads_and_writes_nothing_that_it_should_not) {
  assert_string_equal(FORMATTED("%s %n %d %", 99), "(null) %n 0 %");
}

static const char *printed(struct acc_bounds bounds, const uint64_t *words, int64_t count) {
  FILE *out = begin("%d ", 1);
  print_records(out, &kernel, &bounds, words, count);
  fclose(out);
  return got;
}

TEST(records_come_out_in_the_order_of_a_downward_loop) {
  const uint64_t words[] = {0, -3, 4, 0, 3, 1, 0, 0, 3, 0, 3, 2, 0, -3, 5};
  assert_string_equal(printed((struct acc_bounds){3, -3, 3}, words, 15), "1 2 3 4 5 ");
  assert_string_equal(printed((struct acc_bounds){3, -3, 3}, words, 14), "1 2 3 4 ");
}

TEST(an_unsigned_index_may_pass_its_sign_bit) {
  const uint64_t words[] = {0, INT32_MIN, 2, 0, INT32_MAX, 1, -1, -1, -1};
  assert_string_equal(printed((struct acc_bounds){INT32_MAX, 1, 2}, words, 9), "1 2 ");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(length_modifiers_narrow_a_sign_extended_word),
      cmocka_unit_test(widths_and_precisions_may_be_arguments),
      cmocka_unit_test(random_conversions_match_the_library),
      cmocka_unit_test(a_bad_format_reads_and_writes_nothing_that_it_should_not),
      cmocka_unit_test(records_come_out_in_the_order_of_a_downward_loop),
      cmocka_unit_test(an_unsigned_index_may_pass_its_sign_bit),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
