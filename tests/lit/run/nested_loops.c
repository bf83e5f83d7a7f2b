// Nested parallel loops are one launch, and the outermost is the one that is split.
// RUN: %same %s %t
// STATS: kernels.length == 1
// STATS: kernels[0].launches == 1
// STATS-3: kernels[0].iterations == [5, 4, 4]
#include <stdio.h>

int main(void) {
  int cube[13][5][37];
#pragma acc parallel loop copyout(cube[0:13][0:5][0:37])
  for (int i = 0; i < 13; i++)
#pragma acc loop
    for (int j = 0; j < 5; j++)
#pragma acc loop
      for (int k = 0; k < 37; k++)
        cube[i][j][k] = 10000 * i + 100 * j + k;

  for (int i = 0; i < 13; i++)
    for (int j = 0; j < 5; j++)
      for (int k = 0; k < 37; k++)
        printf("%d\n", cube[i][j][k]);
}
