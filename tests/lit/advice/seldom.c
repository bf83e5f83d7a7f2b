// The host reads all of a in some steps and at the end, and b never changes.
// RUN: %fixed %s %t | FileCheck %s
// record: 40 6 | 56 8
// verify: 301 7 | 9 1 | 77 0
// CHECK: [frequent-update]
// CHECK: int main
// CHECK: #pragma acc update device(b[0:n])
// CHECK-NEXT: for (int step
// CHECK: #pragma acc update self(a[0:1])
// CHECK: if (step % 4 == 0) {
// CHECK-NEXT: #pragma acc update self(a[0:n])
// CHECK: #pragma acc update self(a[0:n])
// CHECK-NEXT: #pragma acc exit data
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
  int n = (int)strtol(argv[argc - 2], NULL, 10), steps = (int)strtol(argv[argc - 1], NULL, 10);
  long *a = calloc(n, sizeof *a), *b = calloc(n, sizeof *b), sum = 0;
  for (int i = 0; i < n; i++)
    a[i] = i % 13, b[i] = i % 5;
#pragma acc enter data copyin(a[0:n]) create(b[0:n])
  for (int step = 0; step < steps; step++) {
#pragma acc update device(b[0:n])
#pragma acc parallel loop present(a[0:n], b[0:n])
    for (int i = 0; i < n; i++)
      a[i] += b[i] + 1;
#pragma acc update self(a[0:n])
    sum += a[0];
    if (step % 4 == 0) {
      for (int i = 0; i < n; i++)
        sum += a[i];
    }
  }
#pragma acc exit data delete(a[0:n], b[0:n])
  for (int i = 0; i < n; i++)
    sum += a[i] * (i % 7 + 1);
  printf("%ld\n", sum);
}
