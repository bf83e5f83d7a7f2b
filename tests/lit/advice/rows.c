// Rows that pointers lead to.
// RUN: %fixed %s %t | FileCheck %s
// record: 40 6 | 56 8
// verify: 301 7 | 9 1 | 77 0
// CHECK: int main
// CHECK: #pragma acc data copy(a[0:n][0:5]) create(b[0:n][0:5])
// CHECK: #pragma acc update self(a[n / 2:1][0:5])
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
  int n = (int)strtol(argv[argc - 2], NULL, 10), steps = (int)strtol(argv[argc - 1], NULL, 10);
  int **a = (int **)calloc(n, sizeof *a), **b = (int **)calloc(n, sizeof *b);
  long sum = 0;
  for (int i = 0; i < n; i++)
    a[i] = calloc(5, sizeof **a), b[i] = calloc(5, sizeof **b);
  for (int step = 0; step < steps; step++) {
#pragma acc parallel loop copy(a[0:n][0:5], b[0:n][0:5])
    for (int i = 0; i < n; i++)
      for (int j = 0; j < 5; j++) {
        b[i][j] = i + j;
        a[i][j] += b[i][j];
      }
    for (int j = 0; j < 5; j++)
      sum += a[n / 2][j];
  }
  for (int i = 0; i < n; i++)
    for (int j = 0; j < 5; j++)
      sum += a[i][j];
  printf("%ld\n", sum);
}
