// The limit equals n in both recordings, which must not make the upload look needless.
// RUN: %fixed %s %t | FileCheck %s
// record: 40 6 | 56 8
// verify: 301 7 | 9 1 | 77 0
// CHECK: --fix leaves this to you
// CHECK: int main
// CHECK: #pragma acc data copy(a[0:n]) copyin(b[0:n])
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
  int n = (int)strtol(argv[argc - 2], NULL, 10), steps = (int)strtol(argv[argc - 1], NULL, 10);
  long *a = calloc(n, sizeof *a), *b = calloc(n, sizeof *b), sum = 0;
  for (int i = 0; i < n; i++)
    a[i] = i % 13, b[i] = i % 5;
  int limit = n < 100 ? n : 100;
#pragma acc data copy(a[0:n]) copyin(b[0:n])
  {
#pragma acc parallel loop
    for (int i = 0; i < limit; i++)
      b[i] = steps;
#pragma acc parallel loop
    for (int i = 0; i < n; i++)
      a[i] += b[i];
  }
  for (int i = 0; i < n; i++)
    sum += a[i] * (i % 7 + 1);
  printf("%ld\n", sum);
}
