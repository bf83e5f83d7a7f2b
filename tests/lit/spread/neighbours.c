// However a stencil finds its neighbours, only their rows move. A row is 400 bytes, and a step
// moves one each way at each of 2 inner borders, or 3 with the periodic one, and the grid's 8 bytes
// of sizes to 2 ranks. Case 5 guards two indices from both sides, and fetches 2 more cells a step.
// RUN: %same %s %t --ranks 3 -- -DCASE=1
// RUN: %stats %t.3.json 'kernels[0].iterations == [40, 40, 40]' 'bytes.between_ranks == 9664'
// RUN: %same %s %t --ranks 3 -- -DCASE=2
// RUN: %stats %t.3.json 'kernels[0].iterations == [40, 40, 40]' 'bytes.between_ranks == 9664'
// RUN: %same %s %t --ranks 3 -- -DCASE=3
// RUN: %stats %t.3.json 'kernels[0].iterations == [40, 40, 40]' 'bytes.between_ranks == 9664'
// RUN: %same %s %t --ranks 3 -- -DCASE=4
// RUN: %stats %t.3.json 'kernels[0].iterations == [40, 40, 40]' 'bytes.between_ranks == 6464'
// RUN: %same %s %t --ranks 3 -- -DCASE=5
// RUN: %stats %t.3.json 'kernels[0].iterations == [40, 40, 40]' 'bytes.between_ranks == 6528'
// RUN: %same %s %t --ranks 3 -- -DCASE=6
// RUN: %stats %t.3.json 'kernels[0].split_launches == 4' 'bytes.between_ranks == 6464'
#include <stdio.h>

enum { ROWS = 30, COLUMNS = 50, STEPS = 4 };

struct grid {
  int rows, columns;
  double *cells;
};

static inline int wrapped(int i, int n) {
  if (i < 0)
    return i + n;
  return i >= n ? i - n : i;
}

static inline double neighbours(const struct grid *grid, int i, int j) {
  const double *a = grid->cells;
  int n = grid->rows, m = grid->columns;
  double sum = 0;
#if CASE == 1
  sum = a[(i + n - 1) % n * m + j] + a[(i + 1) % n * m + (j + 1) % m];
#elif CASE == 2
  sum = a[(i == 0 ? n - 1 : i - 1) * m + j] + a[wrapped(i + 1, n) * m + wrapped(j - 1, m)];
#elif CASE == 3
  int down[] = {1, -1, 0, 0}, right[] = {0, 0, 1, -1};
  for (int k = 0; k < 4; k++)
    sum += a[(i + down[k] + n) % n * m + (j + right[k] + m) % m];
#elif CASE == 4
  for (int d = -1; d <= 1; d++) {
    int y = i + d;
    if (y < 0)
      y = 0;
    if (y >= n)
      y = n - 1;
    sum += a[y * m + j];
  }
#elif CASE == 5
  for (int y = i - 1; y <= i + 1; y++)
    for (int x = j - 1; x <= j + 1; x++)
      if (y >= 0 && y < n && x >= 0 && x < m)
        sum += a[y * m + x];
#else
  sum = a[(i > 0 ? i - 1 : 1) * m + j] + a[(i + 1 < n ? i + 1 : n - 2) * m + j];
#endif
  return sum;
}

int main(void) {
  static double first[ROWS * COLUMNS], second[ROWS * COLUMNS];
  struct grid grids[2] = {{ROWS, COLUMNS, first}, {ROWS, COLUMNS, second}};
  for (int k = 0; k < ROWS * COLUMNS; k++)
    first[k] = k * k % 17;
#pragma acc data copy(first, second)
  for (int step = 0; step < STEPS; step++) {
    const struct grid *from = &grids[step % 2];
    double *to = grids[1 - step % 2].cells;
#pragma acc parallel loop collapse(2) copyin(from[0:1])
    for (int i = 0; i < ROWS; i++)
      for (int j = 0; j < COLUMNS; j++)
        to[i * COLUMNS + j] = neighbours(from, i, j) / 4;
  }
  for (int k = 0; k < ROWS * COLUMNS; k += 7)
    printf("%.9f\n", first[k]);
}
