// A row length in a structure shapes the footprints, and follows changes from the host and from
// kernels.
// RUN: %same %s %t --ranks 1,3
// STATS-3: kernels[0].split_launches == 3
#include <stdio.h>

enum { ROWS = 30, WIDEST = 20 };

struct grid {
  int columns, *cells;
};

static void add(struct grid *grid, int amount) {
#pragma acc parallel loop present(grid[0:1])
  for (int i = 0; i < ROWS; i++)
    for (int j = 0; j < grid->columns; j++)
      grid->cells[i * grid->columns + j] += amount * i + j;
}

int main(void) {
  static int cells[ROWS * WIDEST];
  struct grid grid = {7, cells};
#pragma acc data copyin(grid) copy(grid.cells[0:ROWS * WIDEST])
  {
    add(&grid, 1);
    grid.columns = WIDEST;
#pragma acc update device(grid.columns)
    add(&grid, 2);
#pragma acc serial present(grid)
    grid.columns = 11;
    add(&grid, 3);
  }
  for (int i = 0; i < ROWS * WIDEST; i++)
    printf("%d\n", cells[i]);
}
