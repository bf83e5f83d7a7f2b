/* The triple-loop matrix product. */
#include "problems/matmul.h"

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

int main(int argc, char **argv) {
  struct problem problem = read_matmul(argc, argv);
  int n = problem.size;
  double (*a)[n] = allocate(n, n), (*b)[n] = allocate(n, n), (*c)[n] = allocate(n, n);
  fill_a(n, (struct rows){0, n}, a);
  fill_b(n, (struct rows){0, n}, b);

  double seconds;
#pragma acc data copyin(a[0:n][0:n], b[0:n][0:n]) copyout(c[0:n][0:n])
  {
    multiply(n, a, b, c);
    wait_for_devices();
    double start = now();
    for (int step = 0; step < problem.steps; step++)
      multiply(n, a, b, c);
    wait_for_devices();
    seconds = now() - start;
  }

  long wrong = count_wrong_rows(n, (struct rows){0, n}, c);
  free(a);
  free(b);
  free(c);
  return report_matmul(problem, wrong, seconds);
}
