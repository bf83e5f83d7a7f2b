// The directive is in a function that is called with different arrays, in the loop and after it.
// RUN: %fixed %s %t | FileCheck %s
// record: 40 6 | 56 8
// verify: 301 7 | 9 1 | 77 0
// CHECK: #pragma acc data copy(a[0:n], b[0:n])
#include <stdio.h>
#include <stdlib.h>

static void add(long *to, long *from, int count) {
#pragma acc parallel loop copy(to[0:count], from[0:count])
  for (int i = 0; i < count; i++)
    to[i] = (to[i] + from[i]) % 1000;
}

int main(int argc, char **argv) {
  int n = (int)strtol(argv[argc - 2], NULL, 10), steps = (int)strtol(argv[argc - 1], NULL, 10);
  long *a = calloc(n, sizeof *a), *b = calloc(n, sizeof *b), sum = 0;
  for (int i = 0; i < n; i++)
    a[i] = i % 13, b[i] = i % 5;
  for (int step = 0; step < steps; step++) {
    add(a, b, n);
    add(b, a, n);
  }
  add(a, b, n);
  for (int i = 0; i < n; i++)
    sum += a[i] * (i % 7 + 1);
  printf("%ld\n", sum);
}
