// Arrays that a routine or a `declare` makes present. The table must go though no statement wrote it.
// RUN: %fixed %s %t | FileCheck %s
// record: 40 6 | 56 8
// verify: 301 7 | 9 1 | 77 0
// CHECK: int main
// CHECK: #pragma acc update device(table[0:n])
// CHECK-NEXT: for (int step
// CHECK: #pragma acc update self(a[1:1])
#ifdef _OPENACC
#include <openacc.h>
#else
void acc_copyin(void *array, unsigned long bytes);
void acc_copyout(void *array, unsigned long bytes);
#endif
#include <stdio.h>
#include <stdlib.h>

static long table[512] = {5, 6, 7};
#pragma acc declare create(table)

int main(int argc, char **argv) {
  int n = (int)strtol(argv[argc - 2], NULL, 10), steps = (int)strtol(argv[argc - 1], NULL, 10);
  long *a = calloc(n, sizeof *a), sum = 0;
  acc_copyin(a, n * sizeof *a);
  for (int step = 0; step < steps; step++) {
#pragma acc update device(table[0:n])
#pragma acc parallel loop present(a[0:n])
    for (int i = 0; i < n; i++)
      a[i] += table[i] + i;
#pragma acc update self(a[0:n])
    sum += a[1];
  }
  acc_copyout(a, n * sizeof *a);
  for (int i = 0; i < n; i++)
    sum += a[i] * (i % 7 + 1);
  printf("%ld\n", sum);
}
