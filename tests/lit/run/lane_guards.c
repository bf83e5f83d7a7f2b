// Guarded loads and stores touch only what their own iterations do, in lanes of any width.
// RUN: env ACCCLUSTER_SPECIALISE=always ACCCLUSTER_TILE=16x2 %same %s %t --ranks 2 --no-oclgrind
// RUN: %t.serial > %t.expected
// RUN: env ACCCLUSTER_SPECIALISE=always ACCCLUSTER_TILE=4x1 %t | diff %t.expected -
// RUN: acc-cc -O2 -fplugin-arg-acccluster-dump-opencl -c %s -o %t.o 2>&1 | FileCheck %s
#include <stdio.h>

enum { ROWS = 5, N = 53 };
static int keys[N], ints[ROWS][N];
static double points[N][3], doubles[ROWS][N];
static short shorts[ROWS][N];

// CHECK: OpenCL C for {{.*}}:[[@LINE+3]]
// CHECK-NOT: _loaded
static void store_some(void) {
#pragma acc parallel loop collapse(2)
  for (int r = 0; r < ROWS; r++)
    for (int i = 0; i < N; i++) {
      if (keys[i] % 3)
        ints[r][i] = r + i;
      if (keys[i] > 4 && i > 0)
        doubles[r][i - 1] = r - i;
      if (keys[i] & 2)
        shorts[r][i] = (short)(r * i);
    }
}

// Lanes first reach the loads in different rounds, and their places change with the outer loop.
// CHECK: OpenCL C for {{.*}}:[[@LINE+3]]
// CHECK: _loaded |= mask
static void load_repeatedly(int axes) {
#pragma acc parallel loop collapse(2)
  for (int r = 0; r < ROWS; r++)
    for (int i = 0; i < N; i++) {
      double sum = 0;
      for (int axis = i % 2; axis < axes; axis++)
        for (int j = 0; j < N; j++)
          if (keys[j] == keys[i] && i + r < N)
            sum += points[i + r][axis] * j;
      doubles[r][i] += sum;
    }
}

// CHECK: OpenCL C for {{.*}}:[[@LINE+2]]
static void load_what_changes(void) {
#pragma acc parallel loop
  for (int i = 0; i < N; i++)
    for (int j = 0; j < N; j++)
      if (keys[j] < keys[i])
        ints[j % ROWS][i] += ints[0][i] % 7 + 1;
}

int main(void) {
  for (int i = 0; i < N; i++) {
    keys[i] = i * i % 11;
    for (int axis = 0; axis < 3; axis++)
      points[i][axis] = 3 * i + axis;
    for (int r = 0; r < ROWS; r++)
      doubles[r][i] = ints[r][i] = shorts[r][i] = 9;
  }
  store_some();
  load_repeatedly(3);
  load_what_changes();
  for (int r = 0; r < ROWS; r++)
    for (int i = 0; i < N; i++)
      printf("%d %d %.0f\n", ints[r][i], shorts[r][i], doubles[r][i]);
}
