/* The matrices of matmul and its check, C v = A (B v). The entries are small whole numbers, so that
 * holds exactly whatever the order of the sums. */
#ifndef PROBLEMS_MATMUL_H
#define PROBLEMS_MATMUL_H

#include "../bench.h"

static inline struct problem read_matmul(int argc, char **argv) {
  return read_problem(argc, argv, (struct problem){"matmul", 4096, 3});
}

static inline double a_at(int i, int j) { return (5 * i + 3 * j) % 13; }
static inline double b_at(int i, int j) { return (2 * i + 7 * j) % 17; }
static inline double v_at(int i) { return i % 251 + 1; }

static inline void fill_a(int n, struct rows rows, double a[][n]) {
  for (int i = rows.first; i < rows.end; i++)
    for (int j = 0; j < n; j++)
      a[i - rows.first][j] = a_at(i, j);
}

static inline void fill_b(int n, struct rows rows, double b[][n]) {
  for (int i = rows.first; i < rows.end; i++)
    for (int j = 0; j < n; j++)
      b[i - rows.first][j] = b_at(i, j);
}

static inline long count_wrong_rows(int n, struct rows rows, double c[][n]) {
  double *bv = allocate(1, n);
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      bv[i] += b_at(i, j) * v_at(j);
  long wrong = 0;
  for (int i = rows.first; i < rows.end; i++) {
    double abv = 0, cv = 0;
    for (int j = 0; j < n; j++) {
      abv += a_at(i, j) * bv[j];
      cv += c[i - rows.first][j] * v_at(j);
    }
    wrong += cv != abv;
  }
  free(bv);
  return wrong;
}

static inline int report_matmul(struct problem problem, long wrong, double seconds) {
  double n = problem.size;
  return report(problem, wrong, seconds, 2e-9 * n * n * n, "GFLOP/s");
}

#endif
