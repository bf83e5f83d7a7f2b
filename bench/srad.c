/* Speckle-reducing anisotropic diffusion: a reduction and two stencils with clamped neighbours in
 * each step. It has no closed form, so the host repeats the steps to check them. */
#include "bench.h"

/* One for each way round that the two images can be. */
enum { WARM_UP_STEPS = 2 };

static inline int before(int i) { return i > 0 ? i - 1 : 0; }
static inline int after(int i, int n) { return i < n - 1 ? i + 1 : n - 1; }

static double speckle(int n, double sum, double squares) {
  return squares * n * n / (sum * sum) - 1;
}

static inline double rate_at(int n, double image[n][n], int i, int j, double noise) {
  double here = image[i][j];
  double north = image[before(i)][j] - here, south = image[after(i, n)][j] - here;
  double west = image[i][before(j)] - here, east = image[i][after(j, n)] - here;
  double gradient = (north * north + south * south + west * west + east * east) / (here * here);
  double laplacian = (north + south + west + east) / here, mean = 1 + laplacian / 4;
  double variation = (gradient / 2 - laplacian * laplacian / 16) / (mean * mean);
  return fmin(1, fmax(0, 1 / (1 + (variation - noise) / (noise * (1 + noise)))));
}

static inline double diffused_at(int n, double image[n][n], double rate[n][n], int i, int j) {
  double here = image[i][j];
  double flow = rate[i][j] * (image[before(i)][j] + image[i][before(j)] - 2 * here) +
                rate[after(i, n)][j] * (image[after(i, n)][j] - here) +
                rate[i][after(j, n)] * (image[i][after(j, n)] - here);
  return here + flow / 8;
}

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

static void step_on_host(int n, double image[n][n], double rate[n][n], double next[n][n]) {
  /* In doubles, one running sum of this many terms would be less accurate than the device's. */
  long double sum = 0, squares = 0;
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      sum += image[i][j];
      squares += image[i][j] * image[i][j];
    }
  double noise = speckle(n, sum, squares);
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      rate[i][j] = rate_at(n, image, i, j, noise);
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      next[i][j] = diffused_at(n, image, rate, i, j);
}

/* The caller frees it. */
static void *speckled_image(int n) {
  double (*image)[n] = allocate(n, n);
  for (long i = 0; i < n; i++)
    for (long j = 0; j < n; j++)
      image[i][j] = exp((i * i + 7 * j) % 53 / 53.0);
  return image;
}

static long count_wrong(int n, double result[n][n], int steps) {
  double (*image)[n] = speckled_image(n), (*rate)[n] = allocate(n, n), (*next)[n] = allocate(n, n);
  for (int step = 0; step < steps; step++) {
    step_on_host(n, image, rate, next);
    double (*previous)[n] = image;
    image = next;
    next = previous;
  }
  long wrong = 0;
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      wrong += is_wrong(result[i][j], image[i][j]);
  free(image);
  free(rate);
  free(next);
  return wrong;
}

int main(int argc, char **argv) {
  struct problem problem = read_problem(argc, argv, (struct problem){"srad", 4096, 20});
  int n = problem.size, steps = WARM_UP_STEPS + problem.steps;
  double (*image)[n] = speckled_image(n), (*rate)[n] = allocate(n, n), (*next)[n] = allocate(n, n);

  double start = 0, seconds;
#pragma acc data copy(image[0:n][0:n], next[0:n][0:n]) create(rate[0:n][0:n])
  {
    for (int step = 0; step < steps; step++) {
      if (step == WARM_UP_STEPS) {
        wait_for(*image, (size_t)n * n);
        start = now();
      }
      step_on_device(n, image, rate, next);
      double (*previous)[n] = image;
      image = next;
      next = previous;
    }
    wait_for(*image, (size_t)n * n);
    seconds = now() - start;
  }
  free(rate);
  free(next);

  long wrong = count_wrong(n, image, steps);
  free(image);
  /* The three kernels touch one, two and three arrays. */
  return report(problem, wrong, seconds, 6e-9 * sizeof(double) * n * n, "GB/s");
}
