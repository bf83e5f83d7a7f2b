/* A dense matrix times a vector: a reduction inside each iteration. */
#include "bench.h"

static void multiply(int n, double a[n][n], const double *x, double *y) {
#pragma acc parallel loop present(a[0:n][0:n], x[0:n], y[0:n])
  for (int i = 0; i < n; i++) {
    double sum = 0;
#pragma acc loop reduction(+:sum)
    for (int j = 0; j < n; j++)
      sum += a[i][j] * x[j];
    y[i] = sum;
  }
}

int main(int argc, char **argv) {
  struct problem problem = read_problem(argc, argv, (struct problem){"matvec", 16384, 100});
  int n = problem.size;
  double (*a)[n] = allocate(n, n), *x = allocate(1, n), *y = allocate(1, n), start, seconds;
  /* Small whole numbers, which add up exactly in any order. */
  for (int i = 0; i < n; i++) {
    x[i] = i % 11;
    for (int j = 0; j < n; j++)
      a[i][j] = (i ^ j) % 16;
  }

#pragma acc data copyin(a[0:n][0:n], x[0:n]) copyout(y[0:n])
  {
    multiply(n, a, x, y);
    wait_for_devices();
    start = now();
    for (int step = 0; step < problem.steps; step++)
      multiply(n, a, x, y);
    wait_for_devices();
    seconds = now() - start;
  }

  long wrong = 0;
  for (int i = 0; i < n; i++) {
    for (int j = 0; j < n; j++)
      y[i] -= a[i][j] * x[j];
    wrong += is_wrong(y[i], 0);
  }
  free(a);
  free(x);
  free(y);
  return report(problem, wrong, seconds, 1e-9 * sizeof(double) * n * n, "GB/s");
}
