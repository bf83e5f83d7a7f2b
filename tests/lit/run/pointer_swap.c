// Only halos move while the pointers swap: in each of 10 steps, a row of 128 bytes each way
// across each boundary between ranks.
// RUN: %same %s %t
// STATS: bytes.to_device == 0
// STATS: bytes.from_device == 3840
// STATS-1: bytes.between_ranks == 0
// STATS-2: bytes.between_ranks == 2560
// STATS-3: bytes.between_ranks == 5120
// STATS-3: kernels[1].split_launches == 10
#include <stdio.h>

enum { ROWS = 30, COLUMNS = 16, STEPS = 10 };

int main(void) {
  double first[ROWS][COLUMNS], second[ROWS][COLUMNS];
  double (*in)[COLUMNS] = first, (*out)[COLUMNS] = second;

#pragma acc data copyout(in[0:ROWS][0:COLUMNS]) create(out[0:ROWS][0:COLUMNS])
  {
#pragma acc parallel loop collapse(2)
    for (int i = 0; i < ROWS; i++)
      for (int j = 0; j < COLUMNS; j++)
        in[i][j] = out[i][j] = (i * i + j) % 17;

    for (int step = 0; step < STEPS; step++) {
#pragma acc parallel loop collapse(2)
      for (int i = 1; i < ROWS - 1; i++)
        for (int j = 0; j < COLUMNS; j++)
          out[i][j] = (in[i - 1][j] + 2 * in[i][j] + in[i + 1][j]) / 4;
      double (*previous)[COLUMNS] = in;
      in = out;
      out = previous;
    }
  }

  for (int i = 0; i < ROWS; i++)
    for (int j = 0; j < COLUMNS; j++)
      printf("%.10e\n", first[i][j]);
}
