/* A seven-point stencil on a cube. It starts from an eigenvector of the step, so each step scales
 * the whole grid by a known factor. */
#include "bench.h"

/* One for each way round that the two arrays can be. */
enum { WARM_UP_STEPS = 2 };

static void smooth(int n, double in[n][n][n], double out[n][n][n]) {
#pragma acc parallel loop collapse(3) present(in[0:n][0:n][0:n], out[0:n][0:n][0:n])
  for (int i = 1; i < n - 1; i++)
    for (int j = 1; j < n - 1; j++)
      for (int k = 1; k < n - 1; k++)
        out[i][j][k] =
            0.25 * in[i][j][k] + 0.125 * (in[i - 1][j][k] + in[i + 1][j][k] + in[i][j - 1][k] +
                                          in[i][j + 1][k] + in[i][j][k - 1] + in[i][j][k + 1]);
}

int main(int argc, char **argv) {
  struct problem problem = read_problem(argc, argv, (struct problem){"stencil3d", 400, 200});
  int n = problem.size, steps = WARM_UP_STEPS + problem.steps;
  size_t plane = (size_t)n * n;
  double (*in)[n][n] = allocate(n, plane), (*out)[n][n] = allocate(n, plane);
  double *wave = allocate(1, n);

  /* Whole half-waves, as many as make the grid fade visibly without vanishing. */
  double pi = acos(-1), angle = ceil((n - 1) / (pi * sqrt(steps))) * pi / (n - 1);
  for (int i = 1; i < n - 1; i++)
    wave[i] = sin(angle * i);
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++)
        in[i][j][k] = wave[i] * wave[j] * wave[k];

  double start = 0, seconds;
#pragma acc data copy(in[0:n][0:n][0:n], out[0:n][0:n][0:n])
  {
    for (int step = 0; step < steps; step++) {
      if (step == WARM_UP_STEPS) {
        wait_for_devices();
        start = now();
      }
      smooth(n, in, out);
      double (*previous)[n][n] = in;
      in = out;
      out = previous;
    }
    wait_for_devices();
    seconds = now() - start;
  }

  long wrong = 0;
  double scale = pow(0.25 + 0.75 * cos(angle), steps);
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++)
        wrong += is_wrong(in[i][j][k], scale * wave[i] * wave[j] * wave[k]);
  free(in);
  free(out);
  free(wave);
  return report(problem, wrong, seconds, 2e-9 * sizeof(double) * n * n * n, "GB/s");
}
