// Two expressions fit the recordings, so neither is written.
// RUN: %fixed %s %t | FileCheck %s
// record: 40 10 | 56 14
// verify: 301 70
// CHECK: fits as well as 'steps'; a run in which they differ would decide
// CHECK: int main
// CHECK: copy(a[0:n], b[0:n])
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
  int n = (int)strtol(argv[argc - 2], NULL, 10), steps = (int)strtol(argv[argc - 1], NULL, 10);
  long *a = calloc(n, sizeof *a), *b = calloc(n, sizeof *b), sum = 0;
  for (int i = 0; i < n; i++)
    a[i] = i % 13, b[i] = i % 5;
#pragma acc parallel loop copy(a[0:n], b[0:n])
  for (int i = 0; i < n; i++)
    a[i] += b[i] += 3;
  for (long *p = b; p < b + steps; p++)
    sum += *p;
  for (int i = 0; i < n; i++)
    sum += a[i] * (i % 7 + 1);
  printf("%ld\n", sum);
}
