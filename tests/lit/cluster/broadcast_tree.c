// A broadcast array goes down a tree from the host, whole or with gaps, and every rank has it: 6
// copies of 4,800 bytes, and then of a column of 120.
// RUN: %same %s %t --ranks 1,6
// STATS-6: bytes.to_device == 29520
// STATS-6: bytes.between_ranks == 0
#include <stdio.h>

enum { ROWS = 30, COLUMNS = 40, N = 600 };
static int table[ROWS][COLUMNS];

static long look_up(void) {
  long sum = 0;
#pragma acc parallel loop reduction(+ : sum)
  for (int i = 0; i < N; i++)
    sum += table[i * 7 % ROWS][i * i % COLUMNS] * i;
  return sum;
}

int main(void) {
  for (int i = 0; i < ROWS; i++)
    for (int j = 0; j < COLUMNS; j++)
      table[i][j] = i * 31 + j;
#pragma acc data copyin(table[0:ROWS{broadcast}][0:COLUMNS])
  {
    printf("%ld\n", look_up());
    for (int i = 0; i < ROWS; i++)
      table[i][9] = -i;
#pragma acc update device(table[0:ROWS][9:1])
    printf("%ld\n", look_up());
  }
}
