/* A three-point moving average. Each step makes its own transfers, so this times the way to the
 * device and back more than the kernel. */
#include "bench.h"

static void average(int n, const double *in, double *out) {
#pragma acc parallel loop copyin(in[0:n]) copyout(out[1:n-2])
  for (int i = 1; i < n - 1; i++)
    out[i] = (in[i - 1] + in[i] + in[i + 1]) / 3;
}

int main(int argc, char **argv) {
  struct problem problem = read_problem(argc, argv, (struct problem){"moving_average", 1 << 27, 3});
  int n = problem.size;
  double *in = allocate(1, n), *out = allocate(1, n);

  /* The input comes after the warm-up, so that the check is of the timed steps. */
  average(n, in, out);
  for (int i = 0; i < n; i++)
    in[i] = i % 101 / 101.0;

  double start = now();
  for (int step = 0; step < problem.steps; step++)
    average(n, in, out);
  double seconds = now() - start;

  long wrong = is_wrong(out[0], 0) + is_wrong(out[n - 1], 0);
  for (int i = 1; i < n - 1; i++)
    wrong += is_wrong(out[i], (in[i - 1] + in[i] + in[i + 1]) / 3);
  free(in);
  free(out);
  return report(problem, wrong, seconds, 2e-9 * sizeof(double) * n, "GB/s");
}
