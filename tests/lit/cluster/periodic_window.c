// The first and last ranks keep their periodic halo as a second piece, not by holding everything.
// The arrays have 960,000 bytes, and each of 4 steps moves two rows of 2,000 to each rank.
// RUN: %same %s %t --ranks 1,4 --no-oclgrind
// STATS-4: bytes.between_ranks == 64000
// STATS-4: ranks[*].peak_bytes <= 264000
#include <stdio.h>

enum { ROWS = 240, COLUMNS = 500 };
static int a[ROWS][COLUMNS], b[ROWS][COLUMNS];

static void step(int from[ROWS][COLUMNS], int to[ROWS][COLUMNS]) {
#pragma acc parallel loop collapse(2)
  for (int i = 0; i < ROWS; i++)
    for (int j = 0; j < COLUMNS; j++)
      to[i][j] =
          (from[(i + ROWS - 1) % ROWS][j] + 2 * from[i][j] + 3 * from[(i + 1) % ROWS][j]) % 1009;
}

int main(void) {
  for (int i = 0; i < ROWS; i++)
    for (int j = 0; j < COLUMNS; j++)
      a[i][j] = i * 31 + j * j % 97;
#pragma acc data copy(a[0:ROWS]) create(b[0:ROWS])
  for (int t = 0; t < 2; t++) {
    step(a, b);
    step(b, a);
  }
  long sum = 0;
  for (int i = 0; i < ROWS; i++)
    for (int j = 0; j < COLUMNS; j++)
      sum = (sum * 31 + a[i][j]) % 999983;
  printf("%ld\n", sum);
}
