/* Locks belong to processes, so the other client is a child. */
#include "unit.h"

#include "support/clock.h"
#include "turns.h"

#include <signal.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

static struct turns client_of(int file, int64_t last_burst) {
  return (struct turns){.file = file, .last_burst = last_burst};
}

static int new_file(void) { return memfd_create("turns", 0); }

/* Returns once the child has the turn. It ends its burst after that long, and lives on. */
static pid_t start_holder(int file, int microseconds) {
  int ready[2];
  assert_int_equal(pipe(ready), 0);
  pid_t child = fork();
  if (!child) {
    struct turns turns = client_of(file, SECOND);
    turns_launch(&turns);
    if (write(ready[1], &turns.is_held, 1) == 1)
      usleep(microseconds);
    turns_end_burst(&turns);
    sleep(60);
    _exit(0);
  }
  bool is_held = false;
  assert_int_equal(read(ready[0], &is_held, 1), 1);
  assert_true(is_held);
  close(ready[0]);
  close(ready[1]);
  return child;
}

static void end_holder(pid_t child) {
  kill(child, SIGKILL);
  waitpid(child, NULL, 0);
}

enum { FOR_EVER = 60000000 };

TEST(short_bursts_take_no_turn) {
  struct turns turns = client_of(new_file(), 100 * (int64_t)MICROSECOND);
  turns_launch(&turns);
  assert_false(turns.is_held);
}

TEST(a_long_burst_makes_the_next_take_a_turn_unless_nobody_waited_for_it) {
  struct turns turns = client_of(new_file(), 0);
  turns_launch(&turns);
  usleep(2000);
  turns_end_burst(&turns);
  turns_launch(&turns);
  assert_true(turns.is_held);
  usleep(2000);
  turns_abandon_burst(&turns);
  end_holder(start_holder(turns.file, 0));
  turns_launch(&turns);
  assert_false(turns.is_held);
}

TEST(the_turn_passes_when_a_burst_ends) {
  struct turns turns = client_of(new_file(), SECOND);
  pid_t holder = start_holder(turns.file, 20000);
  turns_launch(&turns);
  end_holder(holder);
  assert_true(turns.is_held);
}

TEST(the_turn_passes_when_its_holder_dies) {
  struct turns turns = client_of(new_file(), SECOND);
  end_holder(start_holder(turns.file, FOR_EVER));
  turns_launch(&turns);
  assert_true(turns.is_held);
}

TEST(an_endless_kernel_delays_only_some_bursts) {
  struct turns turns = client_of(new_file(), 2 * (int64_t)MILLISECOND);
  pid_t holder = start_holder(turns.file, FOR_EVER);
  turns_launch(&turns);
  end_holder(holder);
  assert_false(turns.is_held);
  int bursts = 0;
  for (; !turns.is_held && bursts < 100; bursts++) {
    usleep(2000);
    turns_end_burst(&turns);
    turns_launch(&turns);
  }
  assert_in_range(bursts, 2, 99);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(short_bursts_take_no_turn),
      cmocka_unit_test(a_long_burst_makes_the_next_take_a_turn_unless_nobody_waited_for_it),
      cmocka_unit_test(the_turn_passes_when_a_burst_ends),
      cmocka_unit_test(the_turn_passes_when_its_holder_dies),
      cmocka_unit_test(an_endless_kernel_delays_only_some_bursts),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
