// A missing update goes beside a statement that is the whole body of an if.
// RUN: %fixed %s %t | FileCheck %s
// record: 40 6 | 56 8
// verify: 301 7 | 9 1 | 77 0
// CHECK: error: the host reads a stale copy
// CHECK: int main
// CHECK: if (step % 2)
// CHECK-NEXT: {
// CHECK-NEXT: #pragma acc update self(a[step:1])
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
  int n = (int)strtol(argv[argc - 2], NULL, 10), steps = (int)strtol(argv[argc - 1], NULL, 10);
  long *a = calloc(n, sizeof *a), *b = calloc(n, sizeof *b), sum = 0;
  for (int i = 0; i < n; i++)
    a[i] = i % 13, b[i] = i % 5;
#pragma acc data copy(a[0:n]) copyin(b[0:n])
  for (int step = 0; step < steps; step++) {
    if (step % 2)
      sum += a[step];
    else
#pragma acc parallel loop
      for (int i = 0; i < n; i++)
        a[i] += b[i] + step;
  }
  for (int i = 0; i < n; i++)
    sum += a[i] * (i % 7 + 1);
  printf("%ld\n", sum);
}
