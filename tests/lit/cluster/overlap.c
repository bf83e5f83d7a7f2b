// Shares that are large enough run their interior while the halo travels. Reductions cover all the
// pieces, and nothing but the halo moves: a row each way at each border, in each of 6 steps.
// RUN: %same %s %t --ranks 1,2,3 --no-oclgrind
// STATS-2: bytes.between_ranks == 24000
// STATS-3: bytes.between_ranks == 48000
#include <stdio.h>

enum { ROWS = 240, COLUMNS = 500 };
static int a[ROWS][COLUMNS], b[ROWS][COLUMNS];

static long step(int from[ROWS][COLUMNS], int to[ROWS][COLUMNS]) {
  long sum = 0;
#pragma acc parallel loop collapse(2) reduction(+ : sum)
  for (int i = 0; i < ROWS; i++)
    for (int j = 0; j < COLUMNS; j++) {
      to[i][j] =
          (from[i > 0 ? i - 1 : 0][j] + 2 * from[i][j] + 3 * from[i < ROWS - 1 ? i + 1 : i][j]) %
          1009;
      sum += to[i][j] * (i + 1);
    }
  return sum;
}

int main(void) {
#pragma acc data create(a, b)
  {
#pragma acc parallel loop collapse(2)
    for (int i = 0; i < ROWS; i++)
      for (int j = 0; j < COLUMNS; j++)
        a[i][j] = i * 31 + j * j % 97;
    for (int t = 0; t < 3; t++) {
      printf("%ld\n", step(a, b));
      printf("%ld\n", step(b, a));
    }
  }
}
