// Branches that are never taken, whether the program says so or the optimiser finds it.
// RUN: %same %s %t --ranks 1 --no-oclgrind
// RUN: acc-cc -O0 -c %s -o %t.o
#include <stdio.h>

enum { N = 20 };

int main(int argc, char **argv) {
  (void)argv;
  int a[N] = {0}, b[N], one = argc;
#pragma acc parallel loop
  for (int i = 0; i < N; i++) {
    if (i * one >= N)
      __builtin_unreachable();
    __builtin_assume(one == 1);
    b[i] = 3 * i;
  }
#pragma acc parallel loop seq
  for (int i = N - one; i > 0; i -= 2)
    for (long j = i - 1; j < (i - 1) + 1; j++)
      a[j] += b[(j + one) % N];
  for (int i = 0; i < N; i++)
    printf("%d %d\n", a[i], b[i]);
}
