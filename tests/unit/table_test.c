/* The present table against an array that names each byte's mapping. */
#include "unit.h"

#include "data/table.h"

#include <stdlib.h>

enum { SPACE = 600 };
static struct mapping *owners[SPACE];

static struct mapping *lowest_owner(struct range range) {
  for (int64_t byte = range.start; byte < range.end; byte++)
    if (owners[byte])
      return owners[byte];
  return NULL;
}

static bool is_covered(struct range range) {
  for (int64_t byte = range.start; byte < range.end; byte++)
    if (!owners[byte] || owners[byte]->block != owners[range.start]->block)
      return false;
  return true;
}

static void assign(struct range range, struct mapping *mapping) {
  for (int64_t byte = range.start; byte < range.end; byte++)
    owners[byte] = mapping;
}

TEST(random_insertions_and_removals_agree_with_an_array) {
  static int64_t blocks[2];
  struct table table = {0};
  uint64_t seed = 9;
  int covered_by_several = 0;
  for (int round = 0; round < 200000; round++) {
    struct range range = bytes_at(pick(&seed, 0, SPACE - 9), pick(&seed, 1, 8));
    struct mapping *found = table_find(&table, range);
    assert_ptr_equal(found, lowest_owner(range));
    assert_int_equal(table_covers(&table, range), is_covered(range));
    covered_by_several += is_covered(range) && !range_covers(found->host, range);
    if (!found) {
      assign(range, table_insert(&table, range));
      owners[range.start]->block = (struct block *)&blocks[pick(&seed, 0, 1)];
    } else if (pick(&seed, 0, 20) == 0) {
      assign(found->host, NULL);
      table_remove(&table, found);
    }
  }
  assert_true(covered_by_several > 1000);
  while (table.count)
    table_remove(&table, table_at(&table, 0));
  free(table.mappings);
}

TEST(the_latest_vacancy_of_a_base_hides_the_earlier_ones) {
  struct table table = {0};
  table_add_vacancy(&table, (struct vacancy){64, false});
  table_add_vacancy(&table, (struct vacancy){64, true});
  table_add_vacancy(&table, (struct vacancy){80, false});
  assert_true(table_find_vacancy(&table, 64)->may_copy);
  table_remove_vacancy(&table, 64);
  assert_false(table_find_vacancy(&table, 64)->may_copy);
  table_remove_vacancy(&table, 64);
  assert_null(table_find_vacancy(&table, 64));
  assert_non_null(table_find_vacancy(&table, 80));
  free(table.vacancies);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(random_insertions_and_removals_agree_with_an_array),
      cmocka_unit_test(the_latest_vacancy_of_a_base_hides_the_earlier_ones),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
