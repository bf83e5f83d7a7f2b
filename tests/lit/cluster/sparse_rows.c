// Row pointers deal out a sparse matrix, and its columns bound the vector. So it fits on four ranks
// that could not hold it alone, and loops that write its rows split, though some rows are empty.
// RUN: %same %s %t --ranks 1,4 --no-oclgrind
// STATS-4: kernels[*].split_launches == 3
// STATS-4: ranks[*].peak_bytes <= 140000
// STATS-4: bytes.between_ranks <= 8000
// RUN: env ACCCLUSTER_DEVICE_MEMORY=160K %exits 1 %t 2>&1 | FileCheck %s
// CHECK: no device memory left
// RUN: env ACCCLUSTER_DEVICE_MEMORY=160K %mpiexec -n 4 %t > %t.out
// RUN: %t.serial | diff - %t.out
#include <stdio.h>

enum { N = 6000, BAND = 5 };

static int starts[N + 1], columns[N * BAND];
static long values[N * BAND], x[N], y[N];

static int fill(void) {
  int count = 0;
  for (int i = 0; i < N; starts[++i] = count) {
    x[i] = i % 11;
    for (int k = 0; k < BAND && i % 500 != 499; k++) {
      columns[count] = (i + N + 7 * (k - 2)) % N;
      values[count++] = (i + k) % 5;
    }
  }
  return count;
}

int main(void) {
  int count = fill();
#pragma acc data copyin(starts, columns[0:count], values[0:count]) copy(x) create(y)
  for (int step = 0; step < 3; step++) {
#pragma acc parallel loop
    for (int i = 0; i < N; i++) {
      long sum = 0;
      for (int k = starts[i]; k < starts[i + 1]; k++)
        sum += values[k] * x[columns[k]];
      y[i] = sum;
    }
#pragma acc parallel loop
    for (int i = 0; i < N; i++) {
      x[i] = y[i] % 101;
      for (size_t k = starts[i]; k < (size_t)starts[i + 1]; k++)
        values[k] += y[i] % 3;
    }
  }
  for (int i = 0; i < N; i++)
    printf("%ld\n", x[i]);
}
