// Each iteration updates two rows, so neighbours merge the one row that they share, and no rank
// holds a whole array. The last loop cannot be split, which is what a lack of memory is blamed on.
// RUN: %same %s %t --ranks 2,5
// STATS-5: kernels[0].iterations == [60, 60, 60, 60, 57]
// STATS-5: lines[1].bytes.between_ranks <= 4800
// RUN: acc-cc -O2 %s -o %t.small
// RUN: %exits error env ACCCLUSTER_DEVICE_MEMORY=15K %mpiexec -n 5 %t.small | FileCheck %s
// CHECK: shared_rows.c:[[#@LINE+30]]: error: no device memory left for 'v
// CHECK-SAME: not split among the ranks because the ranks' writes to 'v' may overlap
#include <stdio.h>

enum { ROWS = 100, COLUMNS = 50, N = ROWS * COLUMNS };

int main(void) {
  int u[N], v[N];
  for (int i = 0; i < N; i++)
    u[i] = v[i] = i * i % 97;
#pragma acc data copy(u[0:N], v[0:N])
  for (int step = 0; step < 3; step++) {
#pragma acc parallel loop collapse(2)
    for (int i = 0; i < ROWS - 1; i++)
      for (int j = 0; j < COLUMNS; j++) {
        int flux = (u[i * COLUMNS + j] - u[(i + 1) * COLUMNS + j]) / 4;
#pragma acc atomic
        v[i * COLUMNS + j] -= flux;
#pragma acc atomic
        v[(i + 1) * COLUMNS + j] += flux;
      }
#pragma acc parallel loop
    for (int i = 0; i < N; i++)
      u[i] = v[i];
  }

  int places[ROWS];
  for (int i = 0; i < ROWS; i++)
    places[i] = i * 367 % N;

#pragma acc parallel loop copyin(places) copy(v)
  for (int i = 0; i < ROWS; i++)
    v[places[i]] *= 3;
  for (int i = 0; i < N; i++)
    printf("%d %d\n", u[i], v[i]);
}
