// Four collapsed loops are more than an ND-range has axes. Iterations count before the collapse.
// RUN: %same %s %t
// STATS-1: kernels[0].iterations == [7]
// STATS-3: kernels[0].iterations == [3, 2, 2]
#include <stdio.h>

int main(void) {
  int grid[8][3][5][9] = {0};
#pragma acc parallel loop collapse(4) copy(grid[0:8][0:3][0:5][0:9])
  for (int i = 1; i < 8; i++)
    for (int j = 0; j < 3; j++)
      for (int k = 2; k <= 4; k++)
        for (int l = 0; l < 9; l += 2)
          grid[i][j][k][l] += 1000 * i + 100 * j + 10 * k + l;

  for (int i = 0; i < 8; i++)
    for (int j = 0; j < 3; j++)
      for (int k = 0; k < 5; k++)
        for (int l = 0; l < 9; l++)
          printf("%d\n", grid[i][j][k][l]);
}
