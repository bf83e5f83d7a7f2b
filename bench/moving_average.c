/* A three-point moving average. Each step makes its own transfers, so this times the way to the
 * device and back more than the kernel. */
#include "problems/moving_average.h"

static void average(int n, const double *in, double *out) {
#pragma acc parallel loop copyin(in[0:n]) copyout(out[1:n-2])
  for (int i = 1; i < n - 1; i++)
    out[i] = (in[i - 1] + in[i] + in[i + 1]) / 3;
}

int main(int argc, char **argv) {
  struct problem problem = read_moving_average(argc, argv);
  int n = problem.size;
  double *in = allocate(1, n), *out = allocate(1, n);

  average(n, in, out);
  fill_input(n, in);

  double start = now();
  for (int step = 0; step < problem.steps; step++)
    average(n, in, out);
  double seconds = now() - start;

  int status = report_moving_average(problem, in, out, seconds);
  free(in);
  free(out);
  return status;
}
