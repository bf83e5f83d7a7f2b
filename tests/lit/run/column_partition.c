// Partitioned along its second dimension, an array's window is a block of columns.
// RUN: %same %s %t
// STATS: bytes.to_device == 15360
// STATS: bytes.between_ranks == 0
// STATS-3: kernels[0].iterations == [32, 32, 32]
// STATS-3: ranks[*].peak_bytes == 10240
#include <stdio.h>

enum { ROWS = 40, COLUMNS = 96 };

int main(void) {
  int in[ROWS][COLUMNS], out[ROWS][COLUMNS];
  for (int i = 0; i < ROWS; i++)
    for (int j = 0; j < COLUMNS; j++)
      in[i][j] = (i * i + 3 * j) % 23;

#pragma acc parallel loop copyin(in[0:ROWS][0:COLUMNS{partition}]) copyout(out[0:ROWS][0:COLUMNS{partition}])
  for (int j = 0; j < COLUMNS; j++) {
    int hash = j;
    for (int i = 0; i < ROWS; i++) {
      hash = (hash * 31 + in[i][j]) % 10007;
      out[i][j] = hash;
    }
  }

  for (int i = 0; i < ROWS; i++)
    for (int j = 0; j < COLUMNS; j++)
      printf("%d\n", out[i][j]);
}
