// An update of a block of columns leaves the gaps between its rows alone.
// RUN: acc-cc -O2 %s -o %t
// RUN: %t | FileCheck --match-full-lines %s
// RUN: env ACCCLUSTER_SPLIT=always %mpiexec -n 3 %t | FileCheck --match-full-lines %s
// CHECK:      0 11 12 0
// CHECK-NEXT: 0 21 22 0
// CHECK-NEXT: 0 31 32 0
#include <stdio.h>

int main(void) {
  int grid[3][4] = {0};
#pragma acc data create(grid[0:3][0:4])
  {
#pragma acc parallel loop collapse(2)
    for (int i = 0; i < 3; i++)
      for (int j = 0; j < 4; j++)
        grid[i][j] = 10 * (i + 1) + j;
#pragma acc update self(grid[0:3][1:2])
  }
  for (int i = 0; i < 3; i++)
    printf("%d %d %d %d\n", grid[i][0], grid[i][1], grid[i][2], grid[i][3]);
}
