/* The image of gaussblur and its check. The weights and the image are both products of a row and a
 * column, so blurring those two lines gives every expected value. */
#ifndef PROBLEMS_GAUSSBLUR_H
#define PROBLEMS_GAUSSBLUR_H

#include "../bench.h"

#include <string.h>

/* One for each way round that the two arrays can be. */
enum { WARM_UP_STEPS = 2 };

static inline struct problem read_gaussblur(int argc, char **argv) {
  return read_problem(argc, argv, (struct problem){"gaussblur", 8192, 200});
}

/* A sawtooth inside a frame of zeros, after `steps` blurs. The caller frees it. */
static inline double *blurred_line(int n, int period, int steps) {
  double *line = allocate(1, n), *next = allocate(1, n);
  for (int i = 2; i < n - 2; i++)
    line[i] = 1 - (double)(i % period) / period;
  for (int step = 0; step < steps; step++) {
    for (int i = 2; i < n - 2; i++)
      next[i] = (line[i - 2] + 4 * line[i - 1] + 6 * line[i] + 4 * line[i + 1] + line[i + 2]) / 16;
    memcpy(line, next, n * sizeof *line);
  }
  free(next);
  return line;
}

enum { COLUMN_PERIOD = 97, ROW_PERIOD = 61 };

static inline void fill_image(int n, struct rows rows, double image[][n]) {
  double *column = blurred_line(n, COLUMN_PERIOD, 0), *row = blurred_line(n, ROW_PERIOD, 0);
  for (int y = rows.first; y < rows.end; y++)
    for (int x = 0; x < n; x++)
      image[y - rows.first][x] = column[y] * row[x];
  free(column);
  free(row);
}

static inline long count_wrong(int n, struct rows rows, double image[][n], int steps) {
  double *column = blurred_line(n, COLUMN_PERIOD, steps), *row = blurred_line(n, ROW_PERIOD, steps);
  long wrong = 0;
  for (int y = rows.first; y < rows.end; y++)
    for (int x = 0; x < n; x++)
      wrong += is_wrong(image[y - rows.first][x], column[y] * row[x]);
  free(column);
  free(row);
  return wrong;
}

static inline int report_gaussblur(struct problem problem, long wrong, double seconds) {
  double n = problem.size;
  return report(problem, wrong, seconds, 2e-9 * sizeof(double) * n * n, "GB/s");
}

#endif
