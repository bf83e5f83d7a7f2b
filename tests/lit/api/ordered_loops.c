// The runtime keeps a loop in order only where its footprints, with the actual pointers, may meet.
// RUN: %same %s %t
// RUN: env ACCCLUSTER_SCHEDULE=gpu %same %s %t --ranks 2 --no-oclgrind
// STATS-3: kernels[0].split_launches == 1
// STATS: kernels[0].not_split_because == "the iterations of its loop over 'i' may depend on each other through 'to'"
// STATS-3: kernels[1].split_launches == 1
// STATS: kernels[3].launches == 1
// STATS-3: kernels[3].split_launches == 1
#include <stdio.h>

enum { N = 300, ROWS = 6, LONG_ROW = 40000 };
static long line[2 * N], grid[N][N], wide[ROWS][LONG_ROW];

static void add_one(long *to, const long *from) {
#pragma acc parallel loop auto present(to[0:N], from[0:N])
  for (int i = 0; i < N; i++)
    to[i] = from[i] + 1;
}

static void print_sum(const long *values, long count) {
  long sum = 0;
  for (long i = 0; i < count; i++)
    sum += values[i] * (i % 13 + 1);
  printf("%ld\n", sum);
}

int main(void) {
#pragma acc data copy(line)
  {
    add_one(line + N, line);
    add_one(line + 1, line);
  }
  print_sum(line, 2 * N);

#pragma acc kernels copy(grid)
  for (int i = 0; i < N; i++)
    for (int j = 1; j < N; j++)
      grid[i][j] = grid[i][j - 1] + i + j;
#pragma acc kernels copy(grid)
  for (int i = 1; i < N; i++)
    for (int j = 1; j < N; j++)
      grid[i][j] = (grid[i - 1][j] + grid[i][j - 1]) % 1009;
  print_sum(grid[0], N * N);

#pragma acc kernels copy(wide)
  for (int i = 1; i < ROWS; i++)
    for (int j = 1; j < LONG_ROW - 1; j++)
      wide[i][j] = (wide[i - 1][j - 1] + 3 * wide[i - 1][j + 1] + j) % 1009;
  print_sum(wide[0], ROWS * LONG_ROW);
}
