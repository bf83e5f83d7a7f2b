/* The Himeno benchmark's 19-point Jacobi step, with its residual. The grid is SIZE by SIZE by twice
 * that. The start and the coefficients vary along the first axis only, and the sides are set to
 * match, so the host checks one line of points and knows them all. */
#include "bench.h"

enum { WARM_UP_STEPS = 1 };
#define OMEGA 0.8

/* The planes of one array of coefficients. */
enum { A0, A1, A2, A3, B0, B1, B2, C0, C1, C2, SOURCE, INSIDE, PLANES };

static double sweep(int n, double c[PLANES][n][n][2 * n], double p[n][n][2 * n],
                    double next[n][n][2 * n]) {
  double residual = 0;
#pragma acc parallel loop collapse(3) reduction(+:residual)                                                                             \
    present(c[0 : PLANES][0 : n][0 : n][0 : 2 * n], p[0 : n][0 : n][0 : 2 * n],                    \
            next[0 : n][0 : n][0 : 2 * n])
  for (int i = 1; i < n - 1; i++)
    for (int j = 1; j < n - 1; j++)
      for (int k = 1; k < 2 * n - 1; k++) {
        double sum = c[A0][i][j][k] * p[i + 1][j][k] + c[A1][i][j][k] * p[i][j + 1][k] +
                     c[A2][i][j][k] * p[i][j][k + 1] +
                     c[B0][i][j][k] * (p[i + 1][j + 1][k] - p[i + 1][j - 1][k] -
                                       p[i - 1][j + 1][k] + p[i - 1][j - 1][k]) +
                     c[B1][i][j][k] * (p[i][j + 1][k + 1] - p[i][j - 1][k + 1] -
                                       p[i][j + 1][k - 1] + p[i][j - 1][k - 1]) +
                     c[B2][i][j][k] * (p[i + 1][j][k + 1] - p[i - 1][j][k + 1] -
                                       p[i + 1][j][k - 1] + p[i - 1][j][k - 1]) +
                     c[C0][i][j][k] * p[i - 1][j][k] + c[C1][i][j][k] * p[i][j - 1][k] +
                     c[C2][i][j][k] * p[i][j][k - 1] + c[SOURCE][i][j][k];
        double change = (sum * c[A3][i][j][k] - p[i][j][k]) * c[INSIDE][i][j][k];
        residual += change * change;
        next[i][j][k] = p[i][j][k] + OMEGA * change;
      }
  /* Each point on a side takes the nearest inner one's value. */
#pragma acc parallel loop collapse(3) present(p[0:n][0:n][0:2 * n], next[0:n][0:n][0:2 * n])
  for (int i = 1; i < n - 1; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < 2 * n; k++)
        p[i][j][k] = next[i][j < 1       ? 1
                             : j > n - 2 ? n - 2
                                         : j][k < 1           ? 1
                                              : k > 2 * n - 2 ? 2 * n - 2
                                                              : k];
  return residual;
}

static double coefficient(int plane, int i) {
  if (plane == A3)
    return 1.0 / 6;
  if (plane == SOURCE)
    return i % 5 / 100.0;
  return B0 <= plane && plane <= B2 ? 0.1 : 1;
}

static double start_at(int n, int i) { return (double)i * i / (n - 1) / (n - 1); }

/* Returns the residual of one line. */
static double sweep_line(int n, double *line) {
  double residual = 0, before = line[0];
  for (int i = 1; i < n - 1; i++) {
    double change = (before + line[i + 1] + 4 * line[i] + coefficient(SOURCE, i)) / 6 - line[i];
    residual += change * change;
    before = line[i];
    line[i] += OMEGA * change;
  }
  return residual;
}

int main(int argc, char **argv) {
  struct problem problem = read_problem(argc, argv, (struct problem){"himeno", 256, 100});
  int n = problem.size, steps = WARM_UP_STEPS + problem.steps;
  size_t sheet = (size_t)2 * n * n;
  double (*c)[n][n][2 * n] = allocate((size_t)PLANES * n, sheet), *line = allocate(1, n);
  double (*p)[n][2 * n] = allocate(n, sheet), (*next)[n][2 * n] = allocate(n, sheet);
  for (int i = 0; i < n; i++) {
    fill(*p[i], sheet, line[i] = start_at(n, i));
    for (int plane = 0; plane < PLANES; plane++)
      fill(*c[plane][i], sheet, coefficient(plane, i));
  }

  long wrong = 0;
  double start = 0, seconds;
#pragma acc data copyin(c[0:PLANES][0:n][0:n][0:2 * n]) copy(p[0:n][0:n][0:2 * n]) create(next[0:n][0:n][0:2 * n])
  {
    for (int step = 0; step < steps; step++) {
      if (step == WARM_UP_STEPS) {
        wait_for_devices();
        start = now();
      }
      wrong += is_wrong(sweep(n, c, p, next) / (n - 2) / (2 * n - 2), sweep_line(n, line));
    }
    wait_for_devices();
    seconds = now() - start;
  }

  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < 2 * n; k++)
        wrong += is_wrong(p[i][j][k], line[i]);
  free(c);
  free(p);
  free(next);
  free(line);
  return report(problem, wrong, seconds, 34e-9 * (n - 2) * (n - 2) * (2 * n - 2), "GFLOP/s");
}
