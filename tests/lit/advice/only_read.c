// No kernel writes b, so it never comes back, and the host needs no update to read it in the loop.
// RUN: %fixed %s %t | FileCheck %s
// record: 40 6 | 56 8
// verify: 301 7 | 9 1 | 77 0
// CHECK: warning: 'b' is copied in every iteration of this loop
// CHECK: note: 'copy(b[0:n])' names a transfer that moves nothing; 'copyin(b[0:n])' says what happens
// CHECK: = proved for all sizes{{$}}
// CHECK: int main
// CHECK-NOT: update
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
  int n = (int)strtol(argv[argc - 2], NULL, 10), steps = (int)strtol(argv[argc - 1], NULL, 10);
  long *a = calloc(n, sizeof *a), *b = calloc(n, sizeof *b), sum = 0;
  for (int i = 0; i < n; i++)
    a[i] = i % 13, b[i] = i % 5;
#pragma acc parallel loop copy(a[0:n], b[0:n])
  for (int i = 0; i < n; i++)
    a[i] += b[i];
  for (int step = 0; step < steps; step++) {
#pragma acc parallel loop copy(b[0:n]) reduction(+ : sum)
    for (int i = 0; i < n; i++)
      sum += b[i];
    for (int i = 0; i < n; i++)
      sum += b[i] * step;
  }
  for (int i = 0; i < n; i++)
    sum += a[i] * (i % 7 + 1);
  printf("%ld\n", sum);
}
