// With no steps, no kernel of the loop writes. What came before it must still reach the host: all
// of a, and the elements of b that a masked kernel left alone.
// RUN: %fixed %s %t | FileCheck %s
// record: 40 6 | 56 8
// verify: 301 7 | 9 1 | 77 0
// CHECK: copies-in-loop
// CHECK: #pragma acc data copy(b[0:n])
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
  int n = (int)strtol(argv[argc - 2], NULL, 10), steps = (int)strtol(argv[argc - 1], NULL, 10);
  long *a = calloc(n, sizeof *a), *b = calloc(n, sizeof *b), sum = 0;
  for (int i = 0; i < n; i++)
    a[i] = i % 13, b[i] = i % 5;
#pragma acc parallel loop copy(a[0:n])
  for (int i = 0; i < n; i++)
    a[i] = i + 3;
  for (int step = 0; step < steps; step++) {
#pragma acc parallel loop copy(a[0:n])
    for (int i = 0; i < n; i++)
      a[i] = i + step;
  }
#pragma acc data copy(b[0:n])
  {
#pragma acc parallel loop
    for (int i = 0; i < n; i++)
      if (i * i % 3)
        b[i] = 9;
    for (int step = 0; step < steps; step++) {
#pragma acc parallel loop
      for (int i = 0; i < n; i++)
        b[i] = i - step;
    }
  }
  for (int i = 0; i < n; i++)
    sum += a[i] * (i % 7 + 1) + b[i];
  printf("%ld\n", sum);
}
