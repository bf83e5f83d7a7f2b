// Where nothing is promised, a loop that only looks parallel keeps the serial result.
// RUN: %same %s %t --ranks 2 --no-oclgrind
#include <stdio.h>

enum { N = 50 };
static int a[N], b[N], counter, total, steps = N;
static unsigned sizes[N];
static struct {
  int length, value;
} records[N] = {{N, 0}};
#pragma acc declare copyin(counter, total, steps)

static void count(void) { counter++; }
static void count_twice(void) { count(), count(); }
static void hurry(void) { steps--; }
static int so_far(void) { return total; }
static void count_later(void);
static int so_far_later(void);

// Each is written like a reduction, but its conversions depend on the order.
static void extremes(void) {
  unsigned char narrow = 0;
  int longest = 0, verdict = 5;
#pragma acc kernels
  {
    for (int i = 0; i < N; i++)
      if (a[i] > narrow)
        narrow = a[i];
    for (int i = 0; i < N; i++)
      // NOLINTNEXTLINE(clang-diagnostic-sign-compare,bugprone-narrowing-conversions)
      longest = sizes[i] > longest ? sizes[i] : longest;
    for (int i = 0; i < N; i++)
      if (a[i] < 0)
        verdict = verdict && b[i];
  }
  printf("%d %d %d\n", narrow, longest, verdict);
}

static void bounds_that_change(void) {
  b[0] = N;
#pragma acc kernels
  {
    for (int i = 0; i < b[0]; i++)
      b[i] = i + 5;
    for (int i = 0; i < records->length; i++)
      records[i].length = 3;
    for (int i = 0; i < steps; i++) {
      records[i].value = 1;
      hurry();
    }
  }
  printf("%d %d %d %d\n", b[4], b[9], records[9].length, records[N - 2].value);
}

static void globals_of_routines(void) {
#pragma acc serial
  {
    count_twice();
    b[0] = counter;
  }
#pragma acc kernels
  {
    for (int i = 1; i < 10; i++) {
      count_later();
      b[i] = counter;
    }
    for (int i = 10; i < 20; i++) {
      total += i;
      b[i] = so_far();
    }
  }
#pragma acc kernels
  for (int i = 20; i < 30; i++) {
    total += i;
    b[i] = so_far_later();
  }
  printf("%d %d %d %d\n", b[0], b[9], b[19], b[29]);
}

static void count_later(void) { counter++; }
static int so_far_later(void) { return total; }

int main(void) {
  for (int i = 0; i < N; i++) {
    a[i] = i * 37 % 100 * 9;
    sizes[i] = i;
  }
  extremes();
  bounds_that_change();
  globals_of_routines();
}
