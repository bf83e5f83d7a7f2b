/* The scheduler of comm/, against its bounds, its verifier and a search of every schedule. */
#include "unit.h"

#include "comm/cost.h"
#include "support/integers.h"

#include <stdlib.h>
#include <string.h>

static void add_send(struct pattern *pattern, int from, int to, int64_t bytes) {
  pattern_add_message(pattern, from, bytes);
  pattern_add_receiver(pattern, to);
}

static void add_broadcast(struct pattern *pattern, int root, int first, int end) {
  pattern_add_message(pattern, root, 8);
  for (int rank = first; rank < end; rank++)
    if (rank != root)
      pattern_add_receiver(pattern, rank);
}

static void add_all_to_all(struct pattern *pattern, int first, int end) {
  for (int from = first; from < end; from++)
    for (int to = first; to < end; to++)
      if (from != to)
        add_send(pattern, from, to, 8);
}

/* So many in a hundred messages go to a random set of ranks. */
static struct pattern random_pattern(uint64_t *seed, int ranks, int messages, int shared) {
  struct pattern pattern = {.rank_count = ranks};
  for (int i = 0; i < messages; i++) {
    int from = (int)pick(seed, 0, ranks - 1), to = (int)(from + pick(seed, 1, ranks - 1)) % ranks;
    int64_t density = pick(seed, 0, 99) < shared ? pick(seed, 1, 100) : 0;
    add_send(&pattern, from, to, pick(seed, 1, 1 << 20));
    for (int rank = 0; density && rank < ranks; rank++)
      if (rank != from && rank != to && pick(seed, 0, 99) < density)
        pattern_add_receiver(&pattern, rank);
  }
  return pattern;
}

/* Verifies the schedule, and frees it and the pattern. */
static struct steps outline(struct pattern *pattern) {
  struct steps steps = steps_schedule(pattern);
  char *fault = steps_verify(pattern, &steps);
  assert_string_equal(fault ? fault : "", "");
  assert_true(steps.count >= steps_lower_bound(pattern));
  assert_true(steps_time(pattern, &steps, TYPICAL_NETWORK, NULL) * (1 + 1e-9) >=
              steps_least_time(pattern, TYPICAL_NETWORK));
  free(fault);
  free(steps.sends);
  pattern_free(pattern);
  return (struct steps){.count = steps.count, .method = steps.method};
}

TEST(point_to_point_patterns_take_their_greatest_degree) {
  uint64_t seed = 1;
  int coloured = 0;
  for (int trial = 0; trial < 10000; trial++) {
    int ranks = (int)pick(&seed, 2, 40), degrees[2][40] = {0};
    struct pattern pattern = random_pattern(&seed, ranks, (int)pick(&seed, 0, 6 * ranks), 0);
    int64_t degree = 0;
    for (int i = 0; i < pattern.message_count; i++)
      degree = larger(degree, larger(++degrees[0][pattern.messages[i].from],
                                     ++degrees[1][pattern.receivers[i]]));
    assert_int_equal(steps_lower_bound(&pattern), degree);
    struct steps steps = outline(&pattern);
    assert_int_equal(steps.count, degree);
    coloured += steps.method == METHOD_COLOURING;
  }
  assert_in_range(coloured, 1000, 9000);
}

TEST(a_broadcast_doubles_its_holders_in_each_step) {
  for (int ranks = 2, steps = 1; ranks <= 1025; steps += ranks++ == 1 << steps) {
    struct pattern pattern = {.rank_count = ranks};
    add_broadcast(&pattern, ranks * 5 / 7, 0, ranks);
    assert_int_equal(steps_lower_bound(&pattern), steps);
    assert_int_equal(outline(&pattern).count, steps);
  }
}

TEST(mixed_patterns_average_within_a_tenth_of_the_bound) {
  uint64_t seed = 2;
  for (int shared = 10; shared <= 100; shared += 30) {
    enum { TRIALS = 250 };
    double sum = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
      int ranks = (int)pick(&seed, 3, 48);
      struct pattern pattern = random_pattern(&seed, ranks, (int)pick(&seed, 2, ranks), shared);
      int bound = steps_lower_bound(&pattern);
      sum += (double)outline(&pattern).count / bound;
    }
    print_message("%d%% of messages shared: %.3f times the bound\n", shared, sum / TRIALS);
    assert_true(sum / TRIALS <= 1.10);
  }
}

TEST(many_large_shared_messages_stay_within_a_tenth_of_the_bound) {
  uint64_t seed = 6;
  struct pattern patterns[] = {{.rank_count = 500},
                               {.rank_count = 8192},
                               {.rank_count = 200},
                               random_pattern(&seed, 600, 150, 100)};
  for (int root = 0; root < 100; root++)
    add_broadcast(&patterns[0], root, 100, 500);
  for (int root = 0; root < 8; root++)
    add_broadcast(&patterns[1], 7 * root, 0, 8192);
  add_broadcast(&patterns[2], 0, 0, 200);
  add_all_to_all(&patterns[2], 0, 200);
  for (int i = 0; i < COUNT(patterns); i++) {
    int bound = steps_lower_bound(&patterns[i]);
    assert_in_range(outline(&patterns[i]).count, bound, bound * 11 / 10);
  }
}

/* 8, 16 and 32 ranks can send in the first steps, and 64 in each of seven more. */
TEST(the_bound_counts_the_steps_before_every_rank_has_something_to_send) {
  struct pattern pattern = {.rank_count = 64};
  for (int root = 0; root < 8; root++)
    add_broadcast(&pattern, root, 0, 64);
  assert_int_equal(steps_lower_bound(&pattern), 10);
  assert_int_equal(outline(&pattern).count, 10);
}

TEST(a_broadcast_of_six_beside_an_all_to_all_of_four_takes_three_steps) {
  struct pattern pattern = {.rank_count = 10};
  add_broadcast(&pattern, 0, 0, 6);
  add_all_to_all(&pattern, 6, 10);
  assert_int_equal(outline(&pattern).count, 3);
}

TEST(regular_patterns_are_shifts) {
  struct pattern halo = {.rank_count = 100}, all = {.rank_count = 70}, gather = {.rank_count = 37};
  for (int rank = 1; rank < 100; rank++) {
    add_send(&halo, rank, rank - 1, 8);
    add_send(&halo, rank - 1, rank, 8);
  }
  add_all_to_all(&all, 0, 70);
  for (int rank = 0; rank < 37; rank++)
    add_broadcast(&gather, rank, 0, 37);
  struct steps found[] = {outline(&halo), outline(&all), outline(&gather)};
  for (int i = 0; i < COUNT(found); i++) {
    assert_int_equal(found[i].method, METHOD_SHIFTS);
    assert_int_equal(found[i].count, ((int[]){2, 69, 36})[i]);
  }
}

TEST(one_busy_rank_among_many_costs_no_table_of_ranks_by_steps) {
  uint64_t seed = 3;
  struct pattern pattern = random_pattern(&seed, 50000, 50000, 0);
  for (int rank = 1; rank < 50000; rank++)
    add_send(&pattern, rank, 0, 8);
  int bound = steps_lower_bound(&pattern);
  assert_int_equal(outline(&pattern).count, bound);
}

enum { TINY = 4 };

/* Whether some schedule ends within `steps`. `held` has a mask of ranks for each message, and
 * `next` the same after this step, in which ranks from `sender` on have yet to choose. */
static bool can_finish(const struct pattern *pattern, const unsigned *held, const unsigned *next,
                       int sender, unsigned busy, int steps) {
  if (sender == pattern->rank_count)
    return can_finish(pattern, next, next, 0, 0, steps - 1);
  bool is_done = true;
  for (int number = 0; number < pattern->message_count; number++) {
    const struct message *message = &pattern->messages[number];
    for (int i = 0; i < message->count; i++) {
      unsigned to = 1u << pattern->receivers[message->first + i], after[TINY];
      is_done &= (next[number] & to) != 0;
      if (!steps || !(held[number] >> sender & 1) || ((next[number] | busy) & to))
        continue;
      memcpy(after, next, sizeof after);
      after[number] |= to;
      if (can_finish(pattern, held, after, sender + 1, busy | to, steps))
        return true;
    }
  }
  return is_done || (steps && can_finish(pattern, held, next, sender + 1, busy, steps));
}

TEST(no_schedule_beats_the_lower_bound) {
  uint64_t seed = 4;
  for (int trial = 0; trial < 300; trial++) {
    struct pattern pattern = random_pattern(&seed, TINY, (int)pick(&seed, 1, TINY), 80);
    unsigned held[TINY] = {0};
    for (int i = 0; i < pattern.message_count; i++)
      held[i] = 1u << pattern.messages[i].from;
    struct steps steps = steps_schedule(&pattern);
    assert_false(can_finish(&pattern, held, held, 0, 0, steps_lower_bound(&pattern) - 1));
    assert_true(can_finish(&pattern, held, held, 0, 0, steps.count));
    free(steps.sends);
    pattern_free(&pattern);
  }
}

static void assert_fault(const struct pattern *pattern, struct steps steps, const char *words) {
  char *fault = steps_verify(pattern, &steps);
  assert_non_null(strstr(fault ? fault : "(sound)", words));
  free(fault);
}

TEST(the_verifier_names_each_kind_of_fault) {
  struct pattern pattern = {.rank_count = 4};
  add_broadcast(&pattern, 0, 0, 3);
  add_send(&pattern, 3, 2, 8);
  static const struct {
    int sends[3][4]; /* step, message, from, to */
    const char *fault;
  } cases[] = {{{{0, 0, 0, 1}, {0, 1, 3, 2}, {1, 0, 1, 2}}, "(sound)"},
               {{{0, 0, 0, 1}, {0, 0, 1, 2}, {1, 1, 3, 2}}, "does not have it yet"},
               {{{0, 0, 0, 1}, {0, 0, 0, 2}, {1, 1, 3, 2}}, "sends another"},
               {{{0, 0, 0, 2}, {0, 1, 3, 2}, {1, 0, 0, 1}}, "receives another"},
               {{{0, 0, 0, 1}, {0, 1, 3, 2}, {1, 0, 1, 3}}, "not meant for"},
               {{{0, 0, 0, 1}, {0, 1, 3, 2}, {1, 0, 0, 1}}, "has it already"},
               {{{0, 0, 0, 1}, {1, 0, 1, 2}, {0, 1, 3, 2}}, "out of order"}};
  for (int i = 0; i < COUNT(cases); i++) {
    struct send sends[3];
    for (int j = 0; j < 3; j++) {
      const int *row = cases[i].sends[j];
      sends[j] = (struct send){row[0], row[1], row[2], row[3], 0, 0};
    }
    assert_fault(&pattern, (struct steps){sends, 3, 2, METHOD_SHIFTS}, cases[i].fault);
    if (!i)
      assert_fault(&pattern, (struct steps){sends, 2, 2, METHOD_SHIFTS}, "never reaches rank 2");
  }
  pattern_free(&pattern);
}

TEST(the_verifier_rejects_mutated_schedules) {
  uint64_t seed = 5;
  for (int trial = 0; trial < 2000; trial++) {
    struct pattern pattern = random_pattern(&seed, 8, (int)pick(&seed, 2, 16), 30);
    struct steps steps = steps_schedule(&pattern);
    struct send *send = &steps.sends[pick(&seed, 0, steps.send_count - 1)];
    if (trial % 5 == 0)
      send->to = (int)(send->to + pick(&seed, 1, 9)) % 10;
    else if (trial % 5 == 1)
      send->message += (int)pick(&seed, 1, 3);
    else if (trial % 5 == 2)
      send->from = send->to;
    else if (trial % 5 == 3)
      *send = send[send == steps.sends ? 1 : -1];
    else
      steps.send_count--;
    assert_fault(&pattern, steps, "message");
    free(steps.sends);
    pattern_free(&pattern);
  }
}

TEST(only_a_whole_collective_counts_as_one) {
  struct pattern patterns[3] = {{.rank_count = 5}, {.rank_count = 5}, {.rank_count = 5}};
  add_broadcast(&patterns[0], 2, 0, 5);
  add_all_to_all(&patterns[1], 0, 5);
  for (int rank = 1; rank < 5; rank++) {
    add_send(&patterns[2], rank, 0, 8);
    patterns[2].messages[rank - 1].is_addend = true;
  }
  for (int i = 0; i < COUNT(patterns); i++) {
    assert_int_equal(pattern_collective(&patterns[i]), COLLECTIVE_BROADCAST + i);
    patterns[i].rank_count++;
    assert_int_equal(pattern_collective(&patterns[i]), COLLECTIVE_NONE);
    patterns[i].rank_count--;
    patterns[i].receivers[0] = 3;
    assert_true(!i || pattern_collective(&patterns[i]) == COLLECTIVE_NONE);
    pattern_free(&patterns[i]);
  }
}

TEST(a_schedule_pays_latency_in_each_step_and_posting_at_once_only_once) {
  struct pattern pattern = {.rank_count = 4};
  add_all_to_all(&pattern, 0, 4);
  struct network network = {.latency = 100, .overhead = 2, .byte = 1};
  struct steps steps = steps_schedule(&pattern), trees = steps_trees(&pattern);
  assert_int_equal(steps_time(&pattern, &steps, network, NULL), 3 * (2 + 8 + 100));
  assert_int_equal(steps_time(&pattern, &trees, network, NULL), 3 * (2 + 8) + 100);
  free(steps.sends);
  free(trees.sends);
  pattern_free(&pattern);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(point_to_point_patterns_take_their_greatest_degree),
      cmocka_unit_test(a_broadcast_doubles_its_holders_in_each_step),
      cmocka_unit_test(mixed_patterns_average_within_a_tenth_of_the_bound),
      cmocka_unit_test(many_large_shared_messages_stay_within_a_tenth_of_the_bound),
      cmocka_unit_test(the_bound_counts_the_steps_before_every_rank_has_something_to_send),
      cmocka_unit_test(a_broadcast_of_six_beside_an_all_to_all_of_four_takes_three_steps),
      cmocka_unit_test(regular_patterns_are_shifts),
      cmocka_unit_test(one_busy_rank_among_many_costs_no_table_of_ranks_by_steps),
      cmocka_unit_test(no_schedule_beats_the_lower_bound),
      cmocka_unit_test(the_verifier_names_each_kind_of_fault),
      cmocka_unit_test(the_verifier_rejects_mutated_schedules),
      cmocka_unit_test(only_a_whole_collective_counts_as_one),
      cmocka_unit_test(a_schedule_pays_latency_in_each_step_and_posting_at_once_only_once),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
