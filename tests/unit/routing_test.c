/* How the planner chooses to move a launch's transfers. */
#include "unit.h"

#include "plan/traffic.h"
#include "support/memory.h"

#include <stdlib.h>

enum { RANKS = 12, SMALL = 8, LARGE = 1 << 20 };

/* Transfers from one rank that have the same `piece` carry the same bytes. */
static void add(struct transfers *transfers, int from, int to, int64_t piece, int64_t bytes) {
  transfers->items = reserve(transfers->items, &transfers->capacity, transfers->count + 1,
                             sizeof *transfers->items);
  transfers->items[transfers->count++] =
      (struct transfer){.from = from,
                        .to = to,
                        .bytes = ranges_of((struct range){piece * bytes, (piece + 1) * bytes})};
}

/* Frees the transfers. In steps, no rank may have two sends or two receives in a round. */
static enum manner manner_of(struct transfers *transfers) {
  enum manner manner =
      transfers_route(transfers, RANKS, &(struct tuning){.network = TYPICAL_NETWORK}).manner;
  int sent[RANKS] = {0}, received[RANKS] = {0};
  for (struct transfer *one = transfers->items; one < transfers->items + transfers->count; one++) {
    if (manner == MANNER_STEPS)
      assert_true(sent[one->from] <= one->round && received[one->to] <= one->round);
    sent[one->from] = received[one->to] = one->round + 1;
    ranges_free(&one->bytes);
  }
  free(transfers->items);
  return manner;
}

TEST(halos_and_all_gathers_are_posted_at_once_and_collectives_go_to_the_library) {
  struct transfers halo = {0}, gather = {0}, broadcast = {0}, transpose = {0};
  for (int from = 0; from < RANKS; from++)
    for (int to = 0; to < RANKS; to++) {
      if (from == to)
        continue;
      if (abs(from - to) == 1)
        add(&halo, from, to, to, LARGE);
      if (from == 3)
        add(&broadcast, from, to, 0, LARGE);
      add(&gather, from, to, 0, LARGE);
      add(&transpose, from, to, to, LARGE);
    }
  assert_int_equal(manner_of(&halo), MANNER_AT_ONCE);
  assert_int_equal(manner_of(&gather), MANNER_AT_ONCE);
  assert_int_equal(manner_of(&broadcast), MANNER_BROADCAST);
  assert_int_equal(manner_of(&transpose), MANNER_ALL_TO_ALL);
}

static int count_in_steps(int64_t bytes) {
  uint64_t seed = 1;
  int count = 0;
  for (int trial = 0; trial < 100; trial++) {
    struct transfers transfers = {0};
    for (int piece = 0; piece < 5 * RANKS; piece++)
      add(&transfers, piece % RANKS, (int)(piece + pick(&seed, 1, RANKS - 1)) % RANKS, piece,
          bytes);
    count += manner_of(&transfers) == MANNER_STEPS;
  }
  return count;
}

TEST(irregular_transfers_go_in_steps_only_if_they_are_large) {
  assert_int_equal(count_in_steps(SMALL), 0);
  assert_in_range(count_in_steps(LARGE), 50, 100);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(halos_and_all_gathers_are_posted_at_once_and_collectives_go_to_the_library),
      cmocka_unit_test(irregular_transfers_go_in_steps_only_if_they_are_large),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
