// An update moves just its subarray, also where that spans the blocks of several ranks.
// RUN: %same %s %t
// STATS: bytes.to_device == 520
// STATS: bytes.from_device == 528
#include <stdio.h>

enum { N = 90 };

static void increment(int *values) {
#pragma acc parallel loop present(values[0:N])
  for (int i = 0; i < N; i++)
    values[i]++;
}

int main(void) {
  int values[N];
  for (int i = 0; i < N; i++)
    values[i] = 10 * i;

#pragma acc data copy(values[0:N])
  {
    increment(values);
#pragma acc update self(values[25:40])
    for (int i = 25; i < 65; i++)
      values[i] = -values[i];
#pragma acc update device(values[25:40])
    increment(values);
#pragma acc update host(values[29:2])
    printf("%d %d\n", values[29], values[30]);
  }

  for (int i = 0; i < N; i++)
    printf("%d\n", values[i]);
}
