// A range keeps the source's words: the macros of a static array's extents, and for each side the
// variable that its loops run to, though the other side's differs from it by a constant.
// RUN: %fixed %s %t | FileCheck %s
// record: 8
// verify: 5 | 20
// CHECK: acc-advise:
// CHECK: copyin(a[0:rows][0:WIDTH])
// CHECK: update self(a[rows - 1:1][0:columns])
// CHECK: update self(a[0:rows][columns - 1:1])
#include <stdio.h>
#include <stdlib.h>

#define HEIGHT 40
#define WIDTH 30

static int a[HEIGHT][WIDTH];

int main(int argc, char **argv) {
  int rows = (int)strtol(argv[1], NULL, 10), columns = rows + 1, sum = 0;
  for (int i = 0; i < HEIGHT; i++)
    for (int j = 0; j < WIDTH; j++)
      a[i][j] = i * j;
#pragma acc data copyin(a)
  {
#pragma acc parallel loop collapse(2)
    for (int i = 0; i < rows; i++)
      for (int j = 0; j < columns; j++)
        a[i][j] += i;
    for (int j = 0; j < columns; j++)
      sum += a[rows - 1][j];
#pragma acc parallel loop collapse(2)
    for (int i = 0; i < rows; i++)
      for (int j = 0; j < columns; j++)
        a[i][j] += j;
    for (int i = 0; i < rows; i++)
      sum += a[i][columns - 1];
  }
  printf("%d\n", sum);
}
