// Footprints follow an index array through every way of changing it. Each change comes after the
// old values have lasted long enough to be trusted.
// RUN: %same %s %t --ranks 3
// Fetching all of 'from' at each of the first 50 gathers would move 480,000 bytes.
// STATS-3: bytes.between_ranks <= 150000
#include <stdio.h>

enum { N = 600, STEADY = 10 };

static long a[N], b[N];
static int next[N];

static void gather(const int *places, const long *from, long *to) {
#pragma acc parallel loop present(places[0:N], from[0:N], to[0:N])
  for (int i = 0; i < N; i++)
    to[i] = (from[places[i]] * 3 + i) % 1009;
}

static void run(int steps) {
  for (int step = 0; step < steps; step += 2) {
    gather(next, a, b);
    gather(next, b, a);
  }
}

static void shift_on_host(int by) {
  for (int i = 0; i < N; i++)
    next[i] = (i + by) % N;
}

// The kernel loads what it has just written through another name.
static void shift_and_gather(int *written, const int *places, int by) {
#pragma acc parallel loop present(written[0:N], places[0:N], a, b)
  for (int i = 0; i < N; i++) {
    written[i] = (i + by) % N;
    b[i] = a[places[i]];
  }
}

int main(void) {
  for (int i = 0; i < N; i++)
    a[i] = i;
  shift_on_host(1);
#pragma acc data copy(a, b) copyin(next)
  {
    run(STEADY);
    shift_on_host(N - 5);
#pragma acc update device(next)
    run(STEADY);
    next[300] = 7;
#pragma acc update device(next[300:1])
    run(STEADY);
    shift_and_gather(next, next, 9);
    gather(next, b, a);
    run(STEADY);
    shift_on_host(2);
#pragma acc update device(next) async(1)
#pragma acc wait(1)
    run(STEADY);
    for (int step = 0; step < 3; step++) {
      shift_on_host(100 * step + 50);
#pragma acc update device(next)
      run(2);
    }
  }
  for (int i = 0; i < N; i++)
    printf("%ld\n", a[i]);
}
