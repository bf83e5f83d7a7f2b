/* The triple-loop matrix product, checked as C v = A (B v). The entries are small whole numbers, so
 * that holds exactly whatever the order of the sums. */
#include "bench.h"

static void multiply(int n, double a[n][n], double b[n][n], double c[n][n]) {
#pragma acc parallel loop present(a[0:n][0:n], b[0:n][0:n], c[0:n][0:n])
  for (int i = 0; i < n; i++)
#pragma acc loop
    for (int j = 0; j < n; j++) {
      c[i][j] = 0;
      for (int k = 0; k < n; k++)
        c[i][j] += a[i][k] * b[k][j];
    }
}

/* The caller frees the result. */
static double *apply(int n, double matrix[n][n], const double *vector) {
  double *result = allocate(1, n);
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      result[i] += matrix[i][j] * vector[j];
  return result;
}

static long count_wrong_rows(int n, double a[n][n], double b[n][n], double c[n][n]) {
  double *v = allocate(1, n);
  for (int i = 0; i < n; i++)
    v[i] = i % 251 + 1;
  double *bv = apply(n, b, v), *abv = apply(n, a, bv), *cv = apply(n, c, v);
  long wrong = 0;
  for (int i = 0; i < n; i++)
    wrong += cv[i] != abv[i];
  free(v);
  free(bv);
  free(abv);
  free(cv);
  return wrong;
}

int main(int argc, char **argv) {
  struct problem problem = read_problem(argc, argv, (struct problem){"matmul", 4096, 3});
  int n = problem.size;
  double (*a)[n] = allocate(n, n), (*b)[n] = allocate(n, n), (*c)[n] = allocate(n, n);
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      a[i][j] = (5 * i + 3 * j) % 13;
      b[i][j] = (2 * i + 7 * j) % 17;
    }

  double seconds;
#pragma acc data copyin(a[0:n][0:n], b[0:n][0:n]) copyout(c[0:n][0:n])
  {
    multiply(n, a, b, c);
    wait_for(*c, (size_t)n * n);
    double start = now();
    for (int step = 0; step < problem.steps; step++)
      multiply(n, a, b, c);
    wait_for(*c, (size_t)n * n);
    seconds = now() - start;
  }

  long wrong = count_wrong_rows(n, a, b, c);
  free(a);
  free(b);
  free(c);
  return report(problem, wrong, seconds, 2e-9 * n * n * n, "GFLOP/s");
}
