/* Five-point Jacobi. It starts from an eigenvector of the step, so each step scales the whole grid
 * by a known factor. */
#include "bench.h"

/* One for each way round that the two arrays can be. */
enum { WARM_UP_STEPS = 2 };

int main(int argc, char **argv) {
  struct problem problem = read_problem(argc, argv, (struct problem){"jacobi", 8192, 200});
  int n = problem.size, steps = WARM_UP_STEPS + problem.steps;
  double (*in)[n] = allocate(n, n), (*out)[n] = allocate(n, n), *wave = allocate(1, n);

  /* Whole half-waves, as many as make the grid fade visibly without vanishing. */
  double pi = acos(-1), angle = ceil((n - 1) / (pi * sqrt(steps))) * pi / (n - 1);
  for (int i = 1; i < n - 1; i++)
    wave[i] = sin(angle * i);
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      in[i][j] = wave[i] * wave[j];

  double start = 0, seconds;
#pragma acc data copy(in[0:n][0:n], out[0:n][0:n])
  {
    for (int step = 0; step < steps; step++) {
      if (step == WARM_UP_STEPS) {
        wait_for_devices();
        start = now();
      }
#pragma acc parallel loop present(in[0:n][0:n], out[0:n][0:n])
      for (int i = 1; i < n - 1; i++)
#pragma acc loop
        for (int j = 1; j < n - 1; j++)
          out[i][j] = 0.25 * (in[i - 1][j] + in[i + 1][j] + in[i][j - 1] + in[i][j + 1]);
      double (*previous)[n] = in;
      in = out;
      out = previous;
    }
    wait_for_devices();
    seconds = now() - start;
  }

  long wrong = 0;
  double scale = pow(cos(angle), steps);
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      wrong += is_wrong(in[i][j], scale * wave[i] * wave[j]);
  free(in);
  free(out);
  free(wave);
  return report(problem, wrong, seconds, 2e-9 * sizeof(double) * n * n, "GB/s");
}
