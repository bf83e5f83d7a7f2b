// Parts of two arrays, in unstructured directives and through a function.
// RUN: %fixed %s %t | FileCheck %s
// record: 40 6 | 56 8
// verify: 301 7 | 9 1 | 77 0
// CHECK: #pragma acc update self(a[0:n / 4])
// CHECK: delete(b[0:n])
#include <stdio.h>
#include <stdlib.h>

static long total(const long *values, int count) {
  long sum = 0;
  for (int i = 0; i < count; i++)
    sum += values[i];
  return sum;
}

int main(int argc, char **argv) {
  int n = (int)strtol(argv[argc - 2], NULL, 10), steps = (int)strtol(argv[argc - 1], NULL, 10);
  long *a = calloc(n, sizeof *a), *b = calloc(n, sizeof *b), sum = 0;
  for (int i = 0; i < n; i++)
    a[i] = i % 13, b[i] = i % 5;
#pragma acc enter data copyin(a[0:n], b[0:n])
  for (int step = 0; step < steps; step++) {
#pragma acc parallel loop
    for (int i = 0; i < n; i++)
      a[i] += b[i] + step;
#pragma acc update self(a[0:n])
    sum += total(a, n / 4);
  }
#pragma acc exit data copyout(a[0:n], b[0:n])
  for (int i = 0; i < n; i++)
    sum += a[i] * (i % 7 + 1);
  printf("%ld\n", sum);
}
