// Shares differ by one at most, the larger first.
// RUN: %same %s %t --ranks 1,2,3,5
// STATS-1: kernels[0].iterations == [32]
// STATS-2: kernels[0].iterations == [16, 16]
// STATS-3: kernels[0].iterations == [11, 11, 10]
// STATS-5: kernels[0].iterations == [7, 7, 6, 6, 6]
#include <stdio.h>

int main(void) {
  int squares[32];
#pragma acc parallel loop copyout(squares[0:32])
  for (int i = 0; i < 32; i++)
    squares[i] = i * i;

  for (int i = 0; i < 32; i++)
    printf("%d\n", squares[i]);
}
