/* A 25-point binomial blur inside a frame of zeros. The weights and the image are both products of
 * a row and a column, so blurring those two lines gives every expected value. */
#include "bench.h"

#include <string.h>

/* One for each way round that the two arrays can be. */
enum { WARM_UP_STEPS = 2 };

static void blur_line(int n, double *line, int steps) {
  double *next = allocate(1, n);
  for (int step = 0; step < steps; step++) {
    for (int i = 2; i < n - 2; i++)
      next[i] = (line[i - 2] + 4 * line[i - 1] + 6 * line[i] + 4 * line[i + 1] + line[i + 2]) / 16;
    memcpy(line, next, n * sizeof *line);
  }
  free(next);
}

static void blur(int n, double in[n][n], double out[n][n]) {
#pragma acc parallel loop present(in[0:n][0:n], out[0:n][0:n])
  for (int y = 2; y < n - 2; y++)
#pragma acc loop
    for (int x = 2; x < n - 2; x++)
      out[y][x] =
          (36 * in[y][x] + 24 * (in[y - 1][x] + in[y][x - 1] + in[y][x + 1] + in[y + 1][x]) +
           16 * (in[y - 1][x - 1] + in[y - 1][x + 1] + in[y + 1][x - 1] + in[y + 1][x + 1]) +
           6 * (in[y - 2][x] + in[y][x - 2] + in[y][x + 2] + in[y + 2][x]) +
           4 * (in[y - 2][x - 1] + in[y - 2][x + 1] + in[y - 1][x - 2] + in[y - 1][x + 2] +
                in[y + 1][x - 2] + in[y + 1][x + 2] + in[y + 2][x - 1] + in[y + 2][x + 1]) +
           in[y - 2][x - 2] + in[y - 2][x + 2] + in[y + 2][x - 2] + in[y + 2][x + 2]) /
          256;
}

int main(int argc, char **argv) {
  struct problem problem = read_problem(argc, argv, (struct problem){"gaussblur", 8192, 200});
  int n = problem.size, steps = WARM_UP_STEPS + problem.steps;
  double (*in)[n] = allocate(n, n), (*out)[n] = allocate(n, n);
  double *column = allocate(1, n), *row = allocate(1, n);
  for (int i = 2; i < n - 2; i++) {
    column[i] = i % 97 / 97.0;
    row[i] = 1 - i % 61 / 61.0;
  }
  for (int y = 0; y < n; y++)
    for (int x = 0; x < n; x++)
      in[y][x] = column[y] * row[x];

  double start = 0, seconds;
#pragma acc data copy(in[0:n][0:n], out[0:n][0:n])
  {
    for (int step = 0; step < steps; step++) {
      if (step == WARM_UP_STEPS) {
        wait_for(*in, (size_t)n * n);
        start = now();
      }
      blur(n, in, out);
      double (*previous)[n] = in;
      in = out;
      out = previous;
    }
    wait_for(*in, (size_t)n * n);
    seconds = now() - start;
  }

  long wrong = 0;
  blur_line(n, column, steps);
  blur_line(n, row, steps);
  for (int y = 0; y < n; y++)
    for (int x = 0; x < n; x++)
      wrong += is_wrong(in[y][x], column[y] * row[x]);
  free(in);
  free(out);
  free(column);
  free(row);
  return report(problem, wrong, seconds, 2e-9 * sizeof(double) * n * n, "GB/s");
}
