// Transfers on queues are narrowed in place. One that goes leaves its wait, and a new one waits.
// RUN: %fixed %s %t | FileCheck %s
// record: 40 6 | 56 8
// verify: 301 7 | 9 1 | 77 0
// CHECK: int main
// CHECK: #pragma acc update self(b[0:1]) wait
// CHECK: #pragma acc wait(1) async(2)
// CHECK-NEXT: #pragma acc update self(a[n - 1:1]) async(2)
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
  int n = (int)strtol(argv[argc - 2], NULL, 10), steps = (int)strtol(argv[argc - 1], NULL, 10);
  long *a = calloc(n, sizeof *a), *b = calloc(n, sizeof *b), sum = 0;
  for (int i = 0; i < n; i++)
    a[i] = i % 13, b[i] = i % 5;
  long *c = calloc(n, sizeof *c);
#pragma acc data copy(a[0:n]) copyin(b[0:n], c[0:n])
  for (int step = 0; step < steps; step++) {
#pragma acc parallel loop async(1)
    for (int i = 0; i < n; i++)
      a[i] += c[i] += ++b[i];
    sum += b[0];
#pragma acc update self(c[0:n]) wait(1) async(2)
#pragma acc update self(a[0:n]) async(2)
#pragma acc wait(2)
    sum += a[n - 1];
  }
  for (int i = 0; i < n; i++)
    sum += a[i] * (i % 7 + 1);
  printf("%ld\n", sum);
}
