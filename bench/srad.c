/* Speckle-reducing anisotropic diffusion: a reduction and two stencils with clamped neighbours in
 * each step. */
#include "problems/srad.h"

static void step_on_device(int n, double image[n][n], double rate[n][n], double next[n][n]) {
  double sum = 0, squares = 0;
#pragma acc parallel loop collapse(2) present(image[0:n][0:n]) reduction(+:sum, squares)
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      sum += image[i][j];
      squares += image[i][j] * image[i][j];
    }
  double noise = speckle(n, sum, squares);

#pragma acc parallel loop collapse(2) present(image[0:n][0:n], rate[0:n][0:n])
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      rate[i][j] = rate_at(n, image, i, j, noise);

#pragma acc parallel loop collapse(2) present(image[0:n][0:n], rate[0:n][0:n], next[0:n][0:n])
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      next[i][j] = diffused_at(n, image, rate, i, j);
}

int main(int argc, char **argv) {
  struct problem problem = read_srad(argc, argv);
  int n = problem.size, steps = WARM_UP_STEPS + problem.steps;
  double (*image)[n] = allocate(n, n), (*rate)[n] = allocate(n, n), (*next)[n] = allocate(n, n);
  fill_image(n, (struct rows){0, n}, image);

  double start = 0, seconds;
#pragma acc data copy(image[0:n][0:n], next[0:n][0:n]) create(rate[0:n][0:n])
  {
    for (int step = 0; step < steps; step++) {
      if (step == WARM_UP_STEPS) {
        wait_for_devices();
        start = now();
      }
      step_on_device(n, image, rate, next);
      double (*previous)[n] = image;
      image = next;
      next = previous;
    }
    wait_for_devices();
    seconds = now() - start;
  }
  free(rate);
  free(next);

  long wrong = count_wrong(n, (struct rows){0, n}, image, steps);
  free(image);
  return report_srad(problem, wrong, seconds);
}
