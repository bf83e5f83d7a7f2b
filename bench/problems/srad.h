/* The image of srad, its formulas and its check. There is no closed form, so the host repeats the
 * steps. The image is periodic, and stays so wherever its edges have not yet been felt. So the host
 * works on a folded image, in which one period stands for all those in the middle, and still knows
 * every value. */
#ifndef PROBLEMS_SRAD_H
#define PROBLEMS_SRAD_H

#include "../bench.h"

#include <assert.h>

/* One for each way round that the two images can be. */
enum { WARM_UP_STEPS = 2 };
/* A step carries a value at most REACH rows or columns. */
enum { PERIOD = 53, REACH = 2 };

static inline struct problem read_srad(int argc, char **argv) {
  return read_problem(argc, argv, (struct problem){"srad", 4096, 20});
}

#pragma acc routine seq
static inline int before(int i) { return i > 0 ? i - 1 : 0; }
#pragma acc routine seq
static inline int after(int i, int n) { return i < n - 1 ? i + 1 : n - 1; }

static inline double speckle(int n, double sum, double squares) {
  return squares * n * n / (sum * sum) - 1;
}

#pragma acc routine seq
static inline double rate_at(int n, double image[n][n], int i, int j, double noise) {
  double here = image[i][j];
  double north = image[before(i)][j] - here, south = image[after(i, n)][j] - here;
  double west = image[i][before(j)] - here, east = image[i][after(j, n)] - here;
  double gradient = (north * north + south * south + west * west + east * east) / (here * here);
  double laplacian = (north + south + west + east) / here, mean = 1 + laplacian / 4;
  double variation = (gradient / 2 - laplacian * laplacian / 16) / (mean * mean);
  return fmin(1, fmax(0, 1 / (1 + (variation - noise) / (noise * (1 + noise)))));
}

#pragma acc routine seq
static inline double diffused_at(int n, double image[n][n], double rate[n][n], int i, int j) {
  double here = image[i][j];
  double flow = rate[i][j] * (image[before(i)][j] + image[i][before(j)] - 2 * here) +
                rate[after(i, n)][j] * (image[after(i, n)][j] - here) +
                rate[i][after(j, n)] * (image[i][after(j, n)] - here);
  return here + flow / 8;
}

static inline void fill_image(int n, struct rows rows, double image[][n]) {
  double shades[PERIOD];
  for (int shade = 0; shade < PERIOD; shade++)
    shades[shade] = exp((double)shade / PERIOD);
  for (long i = rows.first; i < rows.end; i++)
    for (long j = 0; j < n; j++)
      image[i - rows.first][j] = shades[(i * i + 7 * j) % PERIOD];
}

/* Both axes fold alike: `cut` lines, whole periods, are left out after the first `margin`. */
struct fold {
  int size, margin, cut;
};

static inline struct fold fold_for(int n, int steps) {
  long margin = (long)REACH * steps, spare = n - 2 * margin - PERIOD;
  int cut = spare > 0 ? spare - spare % PERIOD : 0;
  return (struct fold){n - cut, cut ? margin : 0, cut};
}

static inline int folded(struct fold fold, int line) {
  if (line >= fold.margin + fold.cut)
    line -= fold.cut;
  else if (line >= fold.margin)
    line = fold.margin + (line - fold.margin) % PERIOD;
  assert(line >= 0 && line < fold.size);
  return line;
}

/* How many lines of the whole image a folded one stands for. */
static inline int copies(struct fold fold, int line) {
  return line >= fold.margin && line < fold.margin + PERIOD ? 1 + fold.cut / PERIOD : 1;
}

static inline void step_on_host(struct fold fold, int m, double image[m][m], double rate[m][m],
                                double next[m][m]) {
  /* One running sum of all the terms would be less accurate than the device's. */
  double sum = 0, squares = 0;
  for (int i = 0; i < m; i++) {
    double row_sum = 0, row_squares = 0;
    for (int j = 0; j < m; j++) {
      row_sum += copies(fold, j) * image[i][j];
      row_squares += copies(fold, j) * image[i][j] * image[i][j];
    }
    sum += copies(fold, i) * row_sum;
    squares += copies(fold, i) * row_squares;
  }
  double noise = speckle(m + fold.cut, sum, squares);
  for (int i = 0; i < m; i++)
    for (int j = 0; j < m; j++)
      rate[i][j] = rate_at(m, image, i, j, noise);
  for (int i = 0; i < m; i++)
    for (int j = 0; j < m; j++)
      next[i][j] = diffused_at(m, image, rate, i, j);
}

static inline long count_wrong(int n, struct rows rows, double result[][n], int steps) {
  struct fold fold = fold_for(n, steps);
  int m = fold.size;
  double (*image)[m] = allocate(m, m), (*rate)[m] = allocate(m, m), (*next)[m] = allocate(m, m);
  fill_image(m, (struct rows){0, m}, image);
  for (int step = 0; step < steps; step++) {
    step_on_host(fold, m, image, rate, next);
    double (*previous)[m] = image;
    image = next;
    next = previous;
  }
  long wrong = 0;
  for (int i = rows.first; i < rows.end; i++)
    for (int j = 0; j < n; j++)
      wrong += is_wrong(result[i - rows.first][j], image[folded(fold, i)][folded(fold, j)]);
  free(image);
  free(rate);
  free(next);
  return wrong;
}

static inline int report_srad(struct problem problem, long wrong, double seconds) {
  double n = problem.size;
  /* The three kernels touch one, two and three arrays. */
  return report(problem, wrong, seconds, 6e-9 * sizeof(double) * n * n, "GB/s");
}

#endif
