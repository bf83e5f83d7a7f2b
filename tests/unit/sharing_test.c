/* acc-serve's admission and banker, with simulated clients. A client hears the server late, and
 * counts for itself what it has on the device and in host memory. */
#include "unit.h"

#include "admission.h"
#include "banker.h"

#include <assert.h>
#include <string.h>

enum { BUDGET = 100, CAPACITY = 900, CLAIM = 600 };
enum { MOST_JOBS = 6, MOST_RANKS = 3, ARRAYS = 4, STEPS = 24, INBOX = 16, MOST_TURNS = 200000 };
enum { WORKLOADS = 10000 };
enum { GRANT = -1 }; /* in an inbox; any other is the array to evict */

enum fault { NO_FAULT, NO_SPILLING, AN_ACCOUNT_A_RANK };
enum outcome { FINISHED, DEADLOCKED, STARVED, OVER_BUDGET };
enum action { HOLD, LAUNCH, EXCHANGE, RELEASE };

struct step {
  enum action action;
  int arrays; /* a bit each */
};

struct rank {
  struct tenant tenant;
  struct loan loan;
  struct lodging lodgings[ARRAYS];
  struct account *account, own_account;
  struct job *job;
  int next, held, loaded; /* a step, and two sets of arrays */
  bool is_waiting;
  int inbox[INBOX], unread;
  int64_t asked_at, times_passed;
};

struct job {
  struct account account;
  struct rank ranks[MOST_RANKS];
  int rank_count, living;
  int64_t sizes[ARRAYS];
  struct step steps[STEPS];
  bool is_replaced; /* when it ends, so that those who wait never have the server to themselves */
};

static struct world {
  uint64_t seed;
  enum fault fault;
  enum outcome outcome;
  struct admission admission;
  struct banker banker;
  struct job jobs[MOST_JOBS];
  int job_count;
  int64_t clock, on_device, on_host, evictions, passes;
} world;

static int64_t bytes_of(const struct job *job, int arrays) {
  int64_t bytes = 0;
  for (int i = 0; i < ARRAYS; i++)
    bytes += arrays >> i & 1 ? job->sizes[i] : 0;
  return bytes;
}

static void post(struct rank *rank, int word) {
  assert(rank->unread < INBOX);
  rank->inbox[rank->unread++] = word;
}

static void grant_launch(struct tenant *tenant) {
  struct rank *granted = (struct rank *)tenant;
  for (struct job *job = world.jobs; job < world.jobs + world.job_count; job++)
    for (struct rank *rank = job->ranks; rank < job->ranks + job->rank_count; rank++) {
      if (!rank->tenant.is_waiting || rank->asked_at >= granted->asked_at)
        continue;
      world.passes++;
      if (++rank->times_passed > MOST_PASSES)
        world.outcome = STARVED;
    }
  post(granted, GRANT);
}

static void evict(struct lodging *lodging) {
  struct rank *rank = (struct rank *)lodging->tenant;
  world.evictions++;
  if (world.fault != NO_SPILLING)
    post(rank, (int)(lodging - rank->lodgings));
}

static void grant_loan(struct loan *loan) {
  post((struct rank *)((char *)loan - offsetof(struct rank, loan)), GRANT);
}

static struct step random_step(const struct job *job, int *held) {
  int array = 1 << pick(&world.seed, 0, ARRAYS - 1), kind = (int)pick(&world.seed, 0, 9);
  if (!(*held & array) || kind == 0) {
    *held ^= array;
    return (struct step){*held & array ? HOLD : RELEASE, array};
  }
  int arrays = array | (*held & (int)pick(&world.seed, 0, (1 << ARRAYS) - 1));
  return (struct step){kind < 3 ? EXCHANGE : LAUNCH,
                       bytes_of(job, arrays) <= BUDGET ? arrays : array};
}

static void start_job(struct job *job, bool is_replaced) {
  *job =
      (struct job){.rank_count = (int)pick(&world.seed, 1, MOST_RANKS), .is_replaced = is_replaced};
  job->living = job->rank_count;
  int64_t largest = pick(&world.seed, 0, 2) ? BUDGET : BUDGET / 10;
  do
    for (int i = 0; i < ARRAYS; i++)
      job->sizes[i] = pick(&world.seed, 1, largest);
  while (job->rank_count * bytes_of(job, -1) > CLAIM);
  for (int i = 0, held = 0; i < STEPS; i++)
    job->steps[i] = random_step(job, &held);
  banker_open(&world.banker, &job->account, CLAIM);
  for (struct rank *rank = job->ranks; rank < job->ranks + job->rank_count; rank++) {
    rank->job = job;
    rank->account = world.fault == AN_ACCOUNT_A_RANK ? &rank->own_account : &job->account;
    banker_open(&world.banker, &rank->own_account, CLAIM);
  }
}

static void unload(struct rank *rank, int arrays) {
  world.on_device -= bytes_of(rank->job, rank->loaded & arrays);
  for (int i = 0; i < ARRAYS; i++)
    if ((rank->loaded & arrays) >> i & 1)
      admission_vacate(&world.admission, &rank->lodgings[i]);
  rank->loaded &= ~arrays;
}

static void release(struct rank *rank, int arrays) {
  unload(rank, arrays);
  world.on_host -= bytes_of(rank->job, arrays);
  banker_repay(&world.banker, rank->account, bytes_of(rank->job, arrays));
  rank->held &= ~arrays;
}

static void read_inbox(struct rank *rank) {
  int word = rank->inbox[0];
  memmove(rank->inbox, rank->inbox + 1, --rank->unread * sizeof word);
  if (word != GRANT) {
    unload(rank, 1 << word);
    return;
  }
  struct step step = rank->job->steps[rank->next++];
  int *set = step.action == HOLD ? &rank->held : &rank->loaded;
  *(step.action == HOLD ? &world.on_host : &world.on_device) +=
      bytes_of(rank->job, step.arrays & ~*set);
  *set |= step.arrays;
  rank->is_waiting = false;
  if (world.on_device > BUDGET || world.on_host > CAPACITY)
    world.outcome = OVER_BUDGET;
}

static void launch(struct rank *rank, int arrays) {
  rank->is_waiting = arrays & ~rank->loaded;
  for (int i = 0; i < ARRAYS; i++)
    if (arrays >> i & 1 && rank->is_waiting)
      assert_true(
          admission_want(&world.admission, &rank->tenant, &rank->lodgings[i], rank->job->sizes[i]));
    else if (arrays >> i & 1)
      admission_touch(&world.admission, &rank->lodgings[i]);
  rank->asked_at = ++world.clock;
  rank->times_passed = 0;
  if (rank->is_waiting)
    admission_ask(&world.admission, &rank->tenant);
}

/* The server forgets a killed client whatever was on its way to it. */
static void leave(struct rank *rank) {
  struct job *job = rank->job;
  bool is_lent = rank->is_waiting && job->steps[rank->next].action == HOLD && !rank->loan.account;
  if (is_lent)
    banker_repay(&world.banker, rank->account, rank->loan.bytes);
  banker_withdraw(&world.banker, &rank->loan);
  admission_withdraw(&world.admission, &rank->tenant);
  release(rank, rank->held);
  for (int i = 0; i < ARRAYS; i++)
    admission_vacate(&world.admission, &rank->lodgings[i]);
  banker_close(&rank->own_account);
  rank->next = STEPS + 1;
  if (!--job->living)
    banker_close(&job->account);
}

static bool have_all_reached(const struct job *job, int step) {
  for (int i = 0; i < job->rank_count; i++)
    if (job->ranks[i].next < step)
      return false;
  return true;
}

static bool take_step(struct rank *rank) {
  const struct job *job = rank->job;
  struct step step = rank->next < STEPS ? job->steps[rank->next] : (struct step){EXCHANGE, 0};
  if (step.action == EXCHANGE && !have_all_reached(job, rank->next))
    return false;
  if (rank->next == STEPS) {
    leave(rank);
    return true;
  }
  if (step.action == HOLD) {
    assert_true(banker_ask(&world.banker, rank->account, &rank->loan, bytes_of(job, step.arrays)));
    rank->is_waiting = true;
  } else if (step.action == LAUNCH) {
    launch(rank, step.arrays);
  } else if (step.action == RELEASE) {
    release(rank, step.arrays);
  }
  rank->next += !rank->is_waiting;
  return true;
}

/* Returns whether the rank could do anything. A busy one puts its evictions off. */
static bool take_turn(struct rank *rank) {
  if (rank->next > STEPS)
    return false;
  if (!rank->is_waiting && (!rank->unread || pick(&world.seed, 0, 3)) && take_step(rank))
    return true;
  if (!rank->unread)
    return false;
  read_inbox(rank);
  return true;
}

static bool move_someone(void) {
  int count = world.job_count * MOST_RANKS, first = (int)pick(&world.seed, 0, count - 1);
  for (int i = first; i < first + count; i++) {
    struct job *job = &world.jobs[i % count / MOST_RANKS];
    struct rank *rank = &job->ranks[i % MOST_RANKS];
    if (i % MOST_RANKS >= job->rank_count || !take_turn(rank))
      continue;
    if (rank->next <= STEPS && !pick(&world.seed, 0, 500))
      leave(rank);
    if (!job->living && job->is_replaced)
      start_job(job, true);
    return true;
  }
  return false;
}

static bool is_anyone_left(void) {
  for (int i = 0; i < world.job_count; i++)
    if (world.jobs[i].living && !world.jobs[i].is_replaced)
      return true;
  return false;
}

static enum outcome simulate(uint64_t seed, enum fault fault) {
  world = (struct world){.seed = seed, .fault = fault};
  admission_start(&world.admission, BUDGET, grant_launch, evict);
  banker_start(&world.banker, CAPACITY, grant_loan);
  world.job_count = (int)pick(&world.seed, 2, MOST_JOBS);
  for (int i = 0; i < world.job_count; i++)
    start_job(&world.jobs[i], i >= 2 && pick(&world.seed, 0, 1));
  for (int turn = 0; is_anyone_left() && !world.outcome; turn++) {
    if (turn == MOST_TURNS)
      return STARVED;
    if (!move_someone())
      return DEADLOCKED;
    if (!pick(&world.seed, 0, 3))
      admission_tick(&world.admission);
    banker_advance(&world.banker);
    admission_advance(&world.admission);
  }
  return world.outcome;
}

TEST(no_workload_deadlocks_starves_or_goes_over_the_budget) {
  int64_t evictions = 0, passes = 0;
  for (uint64_t seed = 0; seed < WORKLOADS; seed++) {
    enum outcome outcome = simulate(seed, NO_FAULT);
    if (outcome != FINISHED)
      fail_msg("workload %d has outcome %d", (int)seed, outcome);
    evictions += world.evictions;
    passes += world.passes;
  }
  assert_true(evictions > WORKLOADS && passes > WORKLOADS);
}

static int count_deadlocks(enum fault fault) {
  int count = 0;
  for (uint64_t seed = 0; seed < 100; seed++)
    count += simulate(seed, fault) == DEADLOCKED;
  return count;
}

TEST(workloads_deadlock_without_spilling) { assert_true(count_deadlocks(NO_SPILLING) > 0); }

TEST(workloads_deadlock_if_a_jobs_ranks_count_apart) {
  assert_true(count_deadlocks(AN_ACCOUNT_A_RANK) > 0);
}

static struct rank *start_by_hand(int number, int64_t size) {
  if (!number) {
    world = (struct world){0};
    admission_start(&world.admission, BUDGET, grant_launch, evict);
    banker_start(&world.banker, CAPACITY, grant_loan);
  }
  struct job *job = &world.jobs[world.job_count++];
  *job = (struct job){.rank_count = 1, .sizes = {size, size, size, size}, .ranks[0].job = job};
  banker_open(&world.banker, &job->account, CLAIM);
  return job->ranks;
}

static bool is_admitted_at_once(struct rank *rank, int arrays) {
  rank->unread = 0;
  launch(rank, arrays);
  admission_advance(&world.admission);
  return !rank->tenant.is_waiting;
}

TEST(the_longest_idle_buffer_goes_first_and_no_more_than_needed) {
  struct rank *holder = start_by_hand(0, 30), *other = start_by_hand(1, 30);
  for (int i = 0; i < 3; i++)
    assert_true(is_admitted_at_once(holder, 1 << i));
  admission_touch(&world.admission, &holder->lodgings[0]);
  assert_false(is_admitted_at_once(other, 1));
  assert_int_equal(world.evictions, 1);
  assert_int_equal(holder->lodgings[1].residence, LEAVING);
}

TEST(a_launch_that_fits_passes_one_that_does_not_a_bounded_number_of_times) {
  struct rank *slow = start_by_hand(0, 60), *large = start_by_hand(1, 60);
  struct rank *small = start_by_hand(2, 5);
  assert_true(is_admitted_at_once(slow, 1));
  assert_false(is_admitted_at_once(large, 1));
  for (int i = 0; i < MOST_PASSES; i++) {
    assert_true(is_admitted_at_once(small, 1));
    admission_vacate(&world.admission, small->lodgings);
  }
  assert_false(is_admitted_at_once(small, 1));
  admission_vacate(&world.admission, slow->lodgings);
  admission_advance(&world.admission);
  assert_false(large->tenant.is_waiting || small->tenant.is_waiting);
}

static void tick_twice(void) {
  for (int i = 0; i < 2; i++) {
    admission_tick(&world.admission);
    admission_advance(&world.admission);
  }
}

TEST(others_make_the_room_that_a_stuck_tenant_does_not_but_only_if_that_is_enough) {
  for (int64_t size = 60; size <= 61; size++) {
    struct rank *stuck = start_by_hand(0, 20), *idle = start_by_hand(1, 15);
    struct rank *late = start_by_hand(2, size);
    assert_true(is_admitted_at_once(stuck, 3) && is_admitted_at_once(idle, 1));
    assert_false(is_admitted_at_once(late, 1));
    assert_int_equal(stuck->unread, 2); /* its grant, and an eviction */
    tick_twice();
    assert_int_equal(stuck->unread, 2);
    assert_int_equal(idle->lodgings[0].residence, size == 60 ? LEAVING : RESIDENT);
    admission_vacate(&world.admission, size == 60 ? idle->lodgings : stuck->lodgings + 1);
    admission_advance(&world.admission);
    assert_false(late->tenant.is_waiting);
  }
}

static bool is_lent_at_once(struct rank *rank, int64_t bytes) {
  rank->unread = 0;
  assert_true(banker_ask(&world.banker, &rank->job->account, &rank->loan, bytes));
  banker_advance(&world.banker);
  return !rank->loan.account;
}

TEST(an_unsafe_loan_waits_and_only_so_many_new_jobs_pass_it) {
  struct rank *first = start_by_hand(0, 0), *second = start_by_hand(1, 0);
  struct rank *newcomer = start_by_hand(2, 0);
  assert_true(is_lent_at_once(first, 400));
  assert_false(is_lent_at_once(second, 400));
  for (int i = 0; i < MOST_NEWCOMERS; i++) {
    assert_true(is_lent_at_once(newcomer, 1));
    banker_repay(&world.banker, &newcomer->job->account, 1);
  }
  assert_false(is_lent_at_once(newcomer, 1));
  assert_true(is_lent_at_once(first, 200));
  assert_false(banker_ask(&world.banker, &first->job->account, &first->loan, 1));
  banker_repay(&world.banker, &first->job->account, CLAIM);
  banker_advance(&world.banker);
  assert_false(second->loan.account || newcomer->loan.account);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(no_workload_deadlocks_starves_or_goes_over_the_budget),
      cmocka_unit_test(workloads_deadlock_without_spilling),
      cmocka_unit_test(workloads_deadlock_if_a_jobs_ranks_count_apart),
      cmocka_unit_test(the_longest_idle_buffer_goes_first_and_no_more_than_needed),
      cmocka_unit_test(a_launch_that_fits_passes_one_that_does_not_a_bounded_number_of_times),
      cmocka_unit_test(
          others_make_the_room_that_a_stuck_tenant_does_not_but_only_if_that_is_enough),
      cmocka_unit_test(an_unsafe_loan_waits_and_only_so_many_new_jobs_pass_it),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
