// Casts, NULL, a structure passed by address, a member given to printf and qsort tie nothing together.
// RUN: %fixed %s %t | FileCheck %s
// record: 40 6 | 56 8
// verify: 301 7 | 9 1 | 77 0
// CHECK: int main
// CHECK: #pragma acc data copy(field.values[0:{{.*}}n]) create(field.work[0:{{.*}}n])
// CHECK: #pragma acc update self(field.values[0:1])
#include <stdio.h>
#include <stdlib.h>

struct field {
  int n;
  long *values, *work;
};

static long *vector(int n) { return (long *)calloc(n, sizeof(long)); }

static int compare(const void *a, const void *b) {
  return (int)(*(const long *)a - *(const long *)b);
}

static void advance(struct field *field) {
  long *values = field->values, *work = field->work;
  int n = field->n;
#pragma acc parallel loop copy(values[0:n], work[0:n])
  for (int i = 0; i < n; i++)
    values[i] = work[i] = values[i] * 7 % 31 + i;
}

int main(int argc, char **argv) {
  int n = (int)strtol(argv[argc - 2], NULL, 10), steps = (int)strtol(argv[argc - 1], NULL, 10);
  struct field field;
  long *a = NULL, *b = NULL, sum = 0;
  a = vector(n), b = vector(n);
  field.n = n, field.values = vector(n), field.work = vector(n);
  for (int step = 0; step < steps; step++) {
    advance(&field);
    printf("%ld\n", field.values[0]);
  }
  qsort(field.values, n, sizeof(long), compare);
#pragma acc parallel loop copy(a[0:n], b[0:n])
  for (int i = 0; i < n; i++)
    a[i] = b[i] = i;
  sum += field.values[n / 2];
  for (int i = 0; i < n; i++)
    sum += a[i] * (i % 7 + 1);
  printf("%ld\n", sum);
}
