// A length that differs in each step, through pointers that are swapped.
// RUN: %fixed %s %t | FileCheck %s
// record: 40 6 | 56 8
// verify: 301 7 | 9 1 | 77 0
// CHECK: int main
// CHECK: #pragma acc update self(a[0:step])
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
  int n = (int)strtol(argv[argc - 2], NULL, 10), steps = (int)strtol(argv[argc - 1], NULL, 10);
  long *a = calloc(n, sizeof *a), *b = calloc(n, sizeof *b), sum = 0;
  for (int i = 0; i < n; i++)
    a[i] = i % 13, b[i] = i % 5;
#pragma acc data copy(a[0:n], b[0:n])
  for (int step = 0; step < steps; step++) {
#pragma acc parallel loop present(a[0:n], b[0:n])
    for (int i = 0; i < n; i++)
      b[i] = a[i] + a[n - 1 - i] % 3;
    long *old = a;
    a = b;
    b = old;
#pragma acc update self(a[0:n])
    for (int i = 0; i < step; i++)
      sum += a[i];
  }
  for (int i = 0; i < n; i++)
    sum += a[i] * (i % 7 + 1);
  printf("%ld\n", sum);
}
