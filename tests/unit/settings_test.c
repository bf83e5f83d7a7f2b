#include "support/settings.h"
#include "unit.h"

#include <string.h>

static struct settings settings;
static char message[512];

static bool parse(char *entry) {
  FILE *errors = fmemopen(message, sizeof message, "w");
  assert_non_null(errors);
  bool valid = settings_parse(&settings, (char *[]){"HOME=/", entry, NULL}, errors);
  fclose(errors);
  return valid;
}

TEST(unset_and_empty_variables_have_defaults) {
  assert_true(parse("ACCCLUSTER_SPLIT="));
  assert_int_equal(settings.split, SPLIT_AUTO);
  assert_int_equal(settings.device_number, -1);
  assert_null(settings.stats);
}

TEST(a_choice_may_be_in_capitals) {
  assert_true(parse("ACC_DEVICE_TYPE=NVIDIA"));
  assert_int_equal(settings.device_type, DEVICE_NVIDIA);
}

TEST(a_size_takes_a_unit) {
  assert_true(parse("ACCCLUSTER_DEVICE_MEMORY=64M"));
  assert_int_equal(settings.device_memory, 64 << 20);
  assert_true(parse("ACCCLUSTER_DEVICE_MEMORY=1.5g"));
  assert_int_equal(settings.device_memory, 3 << 29);
  assert_true(parse("ACCCLUSTER_DEVICE_MEMORY=0.6M"));
  assert_int_equal(settings.device_memory, 629145);
}

TEST(malformed_numbers_are_refused) {
  char *entries[] = {"ACCCLUSTER_DEVICE_MEMORY=0",
                     "ACCCLUSTER_DEVICE_MEMORY=1.5",
                     "ACCCLUSTER_DEVICE_MEMORY=0.0001K",
                     "ACCCLUSTER_DEVICE_MEMORY=1.2.3M",
                     "ACCCLUSTER_DEVICE_MEMORY=99999999999T",
                     "ACC_DEVICE_NUM=-1",
                     "ACC_DEVICE_NUM=2x"};
  for (int i = 0; i < COUNT(entries); i++)
    assert_false(parse(entries[i]));
}

TEST(weights_are_positive_numbers_or_auto) {
  int64_t sums[4];
  assert_int_equal(settings_weights("2,0.5,1.25", sums, 3), 3);
  assert_memory_equal(sums, ((int64_t[]){0, 2000, 2500, 3750}), sizeof sums);
  assert_int_equal(settings_weights("1,1,1,1,1", sums, 3), 5);
  assert_int_equal(settings_weights(" 1, 2 ,\t0.001 ", sums, 3), 3);
  assert_int_equal(sums[3], 3001);
  assert_false(parse("ACCCLUSTER_WEIGHTS=1,0.0001"));
  assert_non_null(strstr(message, "from 0.001 to 1000000"));
  assert_true(parse("ACCCLUSTER_WEIGHTS=Auto"));
  const char *bad[] = {"1,", "1,,2", "1,0", "-1", "1;2", "1 2", "1e3", "99999999999"};
  for (int i = 0; i < COUNT(bad); i++)
    assert_int_equal(settings_weights(bad[i], sums, 3), 0);
}

TEST(a_bad_value_gets_the_valid_ones) {
  assert_false(parse("ACCCLUSTER_SPLIT=sometimes"));
  assert_string_equal(message, "acccluster: error: ACCCLUSTER_SPLIT is 'sometimes'; it must be one "
                               "of auto, always, never\n");
}

TEST(an_unknown_name_gets_the_valid_ones) {
  assert_false(parse("ACCCLUSTER_SPILT=always"));
  assert_non_null(strstr(message, "ACCCLUSTER_SPLIT"));
  assert_true(parse("ACC_NOTIFY=1"));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(unset_and_empty_variables_have_defaults),
      cmocka_unit_test(a_choice_may_be_in_capitals),
      cmocka_unit_test(a_size_takes_a_unit),
      cmocka_unit_test(malformed_numbers_are_refused),
      cmocka_unit_test(weights_are_positive_numbers_or_auto),
      cmocka_unit_test(a_bad_value_gets_the_valid_ones),
      cmocka_unit_test(an_unknown_name_gets_the_valid_ones),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
