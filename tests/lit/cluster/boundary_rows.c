// One loop over the first and last rows runs on one rank, which does not allocate what is between.
// It fetches one row, and the array has 480,000 bytes.
// RUN: %same %s %t --ranks 1,4 --no-oclgrind
// STATS-4: bytes.between_ranks == 2000
// STATS-4: ranks[*].peak_bytes <= 132000
#include <stdio.h>

enum { ROWS = 240, COLUMNS = 500 };
static int a[ROWS][COLUMNS];

int main(void) {
#pragma acc data copyout(a[0:ROWS])
  {
#pragma acc parallel loop collapse(2)
    for (int i = 0; i < ROWS; i++)
      for (int j = 0; j < COLUMNS; j++)
        a[i][j] = i * 31 + j;
#pragma acc parallel loop
    for (int j = 0; j < COLUMNS; j++) {
      a[0][j] = a[1][j];
      a[ROWS - 1][j] = a[ROWS - 2][j];
    }
  }
  for (int i = 0; i < ROWS; i++)
    printf("%d %d\n", a[i][0], a[i][COLUMNS - 1]);
}
