// Inside a data region, a loop's own clauses move nothing, also in a called function.
// RUN: %same %s %t
// STATS: bytes.to_device == 2400
// STATS: bytes.from_device == 2400
// STATS: bytes.between_ranks == 0
// STATS: kernels[0].launches == 5
// STATS-1: transfers == {"to_device": 1, "from_device": 1}
#include <stdio.h>

enum { N = 600 };

static void advance(int *values, int step) {
#pragma acc parallel loop copy(values[0:N])
  for (int i = 0; i < N; i++)
    values[i] = values[i] * 2 + step;
}

int main(void) {
  int values[N];
  for (int i = 0; i < N; i++)
    values[i] = i;

#pragma acc data copy(values[0:N])
  for (int step = 0; step < 5; step++)
    advance(values, step);

  for (int i = 0; i < N; i++)
    printf("%d\n", values[i]);
}
