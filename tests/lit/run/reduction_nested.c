// A reduction over a whole nest, and one that belongs to each iteration of the outer loop.
// RUN: %same %s %t
// STATS-3: kernels[*].split_launches == 1
#include <stdio.h>

enum { ROWS = 20, COLUMNS = 333 };

int main(void) {
  int grid[ROWS][COLUMNS];
  long total = 7, row_sums[ROWS];
  for (int i = 0; i < ROWS; i++)
    for (int j = 0; j < COLUMNS; j++)
      grid[i][j] = i * j % 101;

#pragma acc parallel loop copyin(grid[0:ROWS][0:COLUMNS]) reduction(+:total)
  for (int i = 0; i < ROWS; i++)
#pragma acc loop reduction(+:total)
    for (int j = 0; j < COLUMNS; j++)
      total += grid[i][j];

#pragma acc parallel loop copyin(grid[0:ROWS][0:COLUMNS]) copyout(row_sums[0:ROWS])
  for (int i = 0; i < ROWS; i++) {
    long sum = i;
#pragma acc loop reduction(+:sum)
    for (int j = 0; j < COLUMNS; j++)
      sum += grid[i][j];
    row_sums[i] = sum;
  }

  printf("%ld\n", total);
  for (int i = 0; i < ROWS; i++)
    printf("%ld\n", row_sums[i]);
}
