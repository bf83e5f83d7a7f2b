// One stale read, in a function that is called from two places.
// RUN: %fixed %s %t | FileCheck %s
// record: 40 6 | 56 8
// verify: 301 7 | 9 1 | 77 0
// CHECK: int main
// CHECK: if (step % 4 == 0) {
// CHECK-NEXT: #pragma acc update self(a[0:n])
#include <stdio.h>
#include <stdlib.h>

static long total(const long *a, int n) {
  long sum = 0;
  for (int i = 0; i < n; i++)
    sum += a[i];
  return sum;
}

int main(int argc, char **argv) {
  int n = (int)strtol(argv[argc - 2], NULL, 10), steps = (int)strtol(argv[argc - 1], NULL, 10);
  long *a = calloc(n, sizeof *a), sum = 0;
#pragma acc data copyin(a[0:n])
  {
    for (int step = 0; step < steps; step++) {
#pragma acc parallel loop
      for (int i = 0; i < n; i++)
        a[i] += i;
      if (step % 4 == 0) {
        sum += total(a, n);
      }
    }
    sum += total(a, n);
  }
  printf("%ld\n", sum);
}
