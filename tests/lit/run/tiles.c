// Tiles give the serial result where they stick out of the loops, and as sizes change.
// RUN: env ACCCLUSTER_SPECIALISE=always %same %s %t --ranks 2
// RUN: %t.serial > %t.expected
// RUN: env ACCCLUSTER_SPECIALISE=always ACCCLUSTER_SCHEDULE=gpu ACCCLUSTER_TILE=2x4 %t | diff %t.expected -
#include <stdio.h>

enum { ROWS = 13, COLUMNS = 139 };
static long a[ROWS][COLUMNS], b[COLUMNS][COLUMNS], c[ROWS][COLUMNS];

static void product(int rows, int columns, int depth) {
#pragma acc parallel loop collapse(2)
  for (int i = 0; i < rows; i++)
    for (int j = 0; j < columns; j++)
      for (int k = 0; k < depth; k++)
        c[i][j] += a[i][k] * b[k][j];
}

// It goes backwards in steps, updates in place, and reduces narrow types.
static void sweep(void) {
  long sum = 0;
  short least = 1000;
  _Bool any = 0;
#pragma acc parallel loop collapse(2) reduction(+:sum) reduction(min:least) reduction(||:any)
  for (int i = ROWS - 1; i >= 0; i -= 2)
    for (unsigned j = 1; j < COLUMNS; j += 3) {
      sum += ++c[i][j];
      if (c[i][j] % 999 < least)
        least = (short)(c[i][j] % 999);
      any = any || a[i][j] == 5;
    }
  printf("%ld %d %d\n", sum, least, any);
}

// Its rows take different branches, so only its columns run in lockstep.
static void triangle(void) {
#pragma acc parallel loop collapse(2)
  for (int i = 0; i < ROWS; i++)
    for (int j = 0; j < COLUMNS; j++)
      for (int k = 0; k < i; k++)
        c[i][j] -= b[k][j];
}

int main(void) {
  for (int i = 0; i < COLUMNS; i++)
    for (int j = 0; j < COLUMNS; j++)
      a[i % ROWS][j] = b[i][j] = (i * 31 + j * j) % 17;
  product(ROWS, COLUMNS, 5);
  product(ROWS - 2, 64, 5);
  product(1, 3, 7);
  sweep();
  triangle();
  unsigned long hash = 0;
  for (int i = 0; i < ROWS; i++)
    for (int j = 0; j < COLUMNS; j++)
      hash = hash * 31 + c[i][j];
  printf("%lu\n", hash);
}
