/* Folded sequences against the plain ones that they stand for. */
#include "unit.h"

#include "support/fold.h"

enum { MOST = 60000, RECORD = 3 };

struct both {
  struct fold fold;
  int64_t plain[MOST][RECORD];
  size_t count, visited;
};

static void add(struct both *both, int64_t kind, int64_t a, int64_t b) {
  if (both->count == MOST)
    return;
  int64_t *record = both->plain[both->count++];
  record[0] = kind;
  record[1] = a;
  record[2] = b;
  fold_add(&both->fold, kind, record + 1, 1 + kind % 2);
}

static bool compare(void *context, int64_t kind, const int64_t *words, size_t count) {
  struct both *both = context;
  assert_true(both->visited < both->count);
  const int64_t *record = both->plain[both->visited++];
  assert_int_equal(kind, record[0]);
  assert_int_equal(count, 1 + kind % 2);
  assert_memory_equal(words, record + 1, count * sizeof *words);
  return true;
}

/* Returns the folded size, and empties both. */
static size_t check(struct both *both) {
  size_t words = both->fold.count;
  assert_true(fold_visit(both->fold.words, words, compare, both));
  assert_int_equal(both->visited, both->count);
  fold_free(&both->fold);
  both->count = both->visited = 0;
  return words;
}

static struct both both;

/* The same seed gives the same nest, so each round of a loop repeats its body. */
static void add_nest(uint64_t seed, int depth, int64_t outer) {
  for (int64_t parts = pick(&seed, 1, 3); parts > 0; parts--) {
    int64_t kind = pick(&seed, 1, 3), scale = pick(&seed, -2, 2), rounds = pick(&seed, 0, 6);
    if (!depth || !rounds)
      add(&both, kind, scale * outer, scale == 2 ? outer * outer : INT64_MAX - outer);
    for (int64_t round = 0; depth && round < rounds + (scale > 0 ? outer % 4 : 0); round++)
      add_nest(seed, depth - 1, outer + round);
  }
}

TEST(random_nests_come_back_as_they_went_in) {
  for (uint64_t seed = 0; seed < 300; seed++) {
    add_nest(seed, (int)(seed % 4), 0);
    check(&both);
  }
}

static size_t size_of_factorisations(int64_t steps, int64_t order) {
  for (int64_t step = 0; step < steps; step++) {
    add(&both, 2, step % 2, 0);
    for (int64_t k = 0; k < order; k++) {
      add(&both, 1, k, order - k);
      add(&both, 3, k + 1, step);
    }
  }
  return check(&both);
}

TEST(the_size_does_not_grow_with_the_counts) {
  assert_int_equal(size_of_factorisations(100, 200), size_of_factorisations(10, 10));
}

TEST(malformed_words_are_refused) {
  assert_false(fold_visit((int64_t[]){1}, 1, compare, &both));
  assert_false(fold_visit((int64_t[]){1, -1}, 2, compare, &both));
  assert_false(fold_visit((int64_t[]){0, 2, 5, 1}, 4, compare, &both));
  assert_false(fold_visit((int64_t[]){0, 5, 3, 1, 9, 0, 0}, 7, compare, &both));
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(random_nests_come_back_as_they_went_in),
                                     cmocka_unit_test(the_size_does_not_grow_with_the_counts),
                                     cmocka_unit_test(malformed_words_are_refused)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
