// Each element goes to one rank, once, and comes back once.
// RUN: %same %s %t
// STATS: bytes.to_device == 19200
// STATS: bytes.from_device == 9600
// STATS: kernels[0].line == 21
// STATS: kernels[0].launches == 1
// STATS-1: bytes.between_ranks == 0
// STATS-1: kernels[0].split_launches == 0
// STATS-3: kernels[0].split_launches == 1
// STATS-3: kernels[0].iterations == [400, 400, 400]
#include <stdio.h>

enum { N = 1200 };

int main(int argc, char **argv) {
  (void)argv;
  double x[N], y[N], scale = argc + 1.5;
  for (int i = 0; i < N; i++)
    x[i] = i, y[i] = i % 7;

#pragma acc parallel loop copyin(x[0:N]) copy(y[0:N])
  for (int i = 0; i < N; i++)
    y[i] += scale * x[i];

  for (int i = 0; i < N; i++)
    printf("%.1f\n", y[i]);
}
