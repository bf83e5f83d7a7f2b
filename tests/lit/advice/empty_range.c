// The first kernel writes b[0] at every size but 0.
// RUN: %fixed %s %t | FileCheck %s
// record: 40 6 | 56 8
// verify: 301 7 | 9 1 | 77 0
// CHECK: int main
// CHECK: copyin(b[0:1])
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
  int n = (int)strtol(argv[argc - 2], NULL, 10), steps = (int)strtol(argv[argc - 1], NULL, 10);
  long *a = calloc(n, sizeof *a), *b = calloc(n, sizeof *b), sum = 0;
  for (int i = 0; i < n; i++)
    a[i] = i % 13, b[i] = i % 5;
  b[0] = 7;
#pragma acc data copy(a[0:n], b[0:n])
  {
#pragma acc parallel loop
    for (int i = 0; i < steps; i++)
      b[i] = i + 1;
#pragma acc parallel loop
    for (int i = 0; i < n; i++)
      a[i] += b[0];
  }
  for (int i = 0; i < n; i++)
    sum += a[i] * (i % 7 + 1);
  printf("%ld\n", sum);
}
