/* A 25-point binomial blur inside a frame of zeros. */
#include "problems/gaussblur.h"

static void blur(int n, double in[n][n], double out[n][n]) {
#pragma acc parallel loop present(in[0:n][0:n], out[0:n][0:n])
  for (int y = 2; y < n - 2; y++)
#pragma acc loop
    for (int x = 2; x < n - 2; x++)
      out[y][x] =
          (36 * in[y][x] + 24 * (in[y - 1][x] + in[y][x - 1] + in[y][x + 1] + in[y + 1][x]) +
           16 * (in[y - 1][x - 1] + in[y - 1][x + 1] + in[y + 1][x - 1] + in[y + 1][x + 1]) +
           6 * (in[y - 2][x] + in[y][x - 2] + in[y][x + 2] + in[y + 2][x]) +
           4 * (in[y - 2][x - 1] + in[y - 2][x + 1] + in[y - 1][x - 2] + in[y - 1][x + 2] +
                in[y + 1][x - 2] + in[y + 1][x + 2] + in[y + 2][x - 1] + in[y + 2][x + 1]) +
           in[y - 2][x - 2] + in[y - 2][x + 2] + in[y + 2][x - 2] + in[y + 2][x + 2]) /
          256;
}

int main(int argc, char **argv) {
  struct problem problem = read_gaussblur(argc, argv);
  int n = problem.size, steps = WARM_UP_STEPS + problem.steps;
  double (*in)[n] = allocate(n, n), (*out)[n] = allocate(n, n);
  fill_image(n, (struct rows){0, n}, in);

  double start = 0, seconds;
#pragma acc data copy(in[0:n][0:n], out[0:n][0:n])
  {
    for (int step = 0; step < steps; step++) {
      if (step == WARM_UP_STEPS) {
        wait_for_devices();
        start = now();
      }
      blur(n, in, out);
      double (*previous)[n] = in;
      in = out;
      out = previous;
    }
    wait_for_devices();
    seconds = now() - start;
  }

  long wrong = count_wrong(n, (struct rows){0, n}, in, steps);
  free(in);
  free(out);
  return report_gaussblur(problem, wrong, seconds);
}
