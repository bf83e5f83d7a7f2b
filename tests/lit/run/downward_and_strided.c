// The elements that a stride skips keep their values.
// RUN: %same %s %t
// STATS-1: kernels[0].iterations == [100]
// STATS-1: kernels[1].iterations == [33]
// STATS-1: kernels[2].iterations == [14]
// STATS-3: kernels[*].split_launches == 1
#include <stdio.h>

enum { N = 100 };

int main(int argc, char **argv) {
  (void)argv;
  int values[N], step = argc + 6;
#pragma acc parallel loop copyout(values[0:N])
  for (int i = N - 1; i >= 0; i--)
    values[i] = i;

#pragma acc parallel loop copy(values[0:N])
  for (unsigned i = 2; i <= N - 2; i += 3)
    values[i] += 1000;

#pragma acc parallel loop copy(values[0:N])
  for (long i = N - 1; i > 1; i -= step)
    values[i] = -values[i];

  for (int i = 0; i < N; i++)
    printf("%d\n", values[i]);
}
