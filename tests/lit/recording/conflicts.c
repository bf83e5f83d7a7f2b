// Iterations that conflict, and the look-alikes that do not.
// RUN: acc-cc --instrument -O2 -w %s -o %t && rm -f %t.db && env ACCCLUSTER_DB=%t.db %t
// RUN: %query %t.db "SELECT name, first_at, first_writes, first_iteration, second_at, \
// RUN:   second_writes, second_iteration, offset, count FROM conflicting_iterations" \
// RUN:   | FileCheck --match-full-lines --implicit-check-not='{{i = }}' %s
enum { N = 8 };
static int next[N] = {1, 2, 3, 4, 5, 6, 7, 7}, half[N] = {0, 0, 1, 1, 2, 2, 3, 3};
static int a[N], b[N], c[N], flag[N], counts[N], ordered[N], grid[N][N];

int main(void) {
#pragma acc parallel loop
  for (int i = 0; i < N - 1; i++) {
    int value = a[next[i]];
    a[i] = value + 1;
  }
  // CHECK: a [[#@LINE-3]] 0 i = 0 [[#@LINE-2]] 1 i = 1 4 6
#pragma acc parallel loop
  for (int i = 0; i < N - 1; i++) {
    int value = b[i];
    b[next[i]] = value + 1;
  }
  // CHECK-NEXT: b [[#@LINE-2]] 1 i = 0 [[#@LINE-3]] 0 i = 1 4 6
#pragma acc parallel loop
  for (int i = N - 1; i >= 0; i--)
    c[half[i]] = i + 1;
  // CHECK-NEXT: c [[#@LINE-1]] 1 i = 7 [[#@LINE-1]] 1 i = 6 12 4

#pragma acc parallel loop
  for (int i = 0; i < N; i++)
    flag[half[i]] = 1;
#pragma acc parallel loop
  for (int i = 0; i < N; i++) {
#pragma acc atomic
    counts[half[i]]++;
  }
#pragma acc kernels
  for (int i = 1; i < N; i++)
    ordered[i] = ordered[i - 1] + 1;
#pragma acc parallel loop
  for (int i = 0; i < N; i++)
    for (int j = 1; j < N; j++)
      grid[i][j] = grid[i][j - 1] + 1;
}
