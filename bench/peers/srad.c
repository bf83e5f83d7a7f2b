/* ../srad.c by hand: blocks of rows. With a halo of two, a rank computes the one row of rates that
 * it would need from its neighbour, so a step has one exchange and one all-reduce. */
#include "../problems/srad.h"
#include "halo.h"
#include "moments.h"

// clang-format off
static const char SOURCE[] = OPENCL(
  kernel void find_rates(BAND, global const double *restrict image, global double *restrict rate,
                         double noise) {
    EACH_POINT(i, j, 0) {
      double here = AT(image, i, j);
      double north = AT(image, max(i - 1, 0), j) - here;
      double south = AT(image, min(i + 1, N - 1), j) - here;
      double west = AT(image, i, max(j - 1, 0)) - here;
      double east = AT(image, i, min(j + 1, N - 1)) - here;
      double gradient = (north * north + south * south + west * west + east * east) / (here * here);
      double laplacian = (north + south + west + east) / here, mean = 1 + laplacian / 4;
      double variation = (gradient / 2 - laplacian * laplacian / 16) / (mean * mean);
      AT(rate, i, j) = fmin(1.0, fmax(0.0, 1 / (1 + (variation - noise) / (noise * (1 + noise)))));
    }
  }

  kernel void diffuse(BAND, global const double *restrict image, global const double *restrict rate,
                      global double *restrict next) {
    EACH_POINT(i, j, 0) {
      int south = min(i + 1, N - 1), east = min(j + 1, N - 1);
      double here = AT(image, i, j);
      double flow =
          AT(rate, i, j) * (AT(image, max(i - 1, 0), j) + AT(image, i, max(j - 1, 0)) - 2 * here) +
          AT(rate, south, j) * (AT(image, south, j) - here) +
          AT(rate, i, east) * (AT(image, i, east) - here);
      AT(next, i, j) = here + flow / 8;
    }
  }
);
// clang-format on

struct srad {
  struct matrix image, rate, next;
  struct rows rated; /* the block and the row below it */
  struct moments moments;
  struct kernel find_rates, diffuse;
  struct halo halo;
};

static void set_arguments(const struct srad *srad, double noise) {
  kernel_set_matrices(&srad->find_rates, 2, (struct matrix[]){srad->image, srad->rate});
  check(clSetKernelArg(srad->find_rates.handle, FIRST_ARGUMENT + 2, sizeof noise, &noise),
        "pass the noise");
  kernel_set_matrices(&srad->diffuse, 3, (struct matrix[]){srad->image, srad->rate, srad->next});
}

static struct srad prepare(const struct job *job) {
  struct rows held = rows_with_halo(job, REACH);
  cl_program program = program_build(job, SOURCE, held);
  struct srad srad = {.image = matrix_new(job, held, fill_image),
                      .rate = matrix_new(job, held, NULL),
                      .next = matrix_new(job, held, NULL),
                      .rated = {job->rows.first, rows_with_halo(job, 1).end},
                      .moments = moments_new(job, held),
                      .find_rates = kernel_new(program, "find_rates"),
                      .diffuse = kernel_new(program, "diffuse"),
                      .halo = halo_new(job, REACH, job->rows)};
  set_arguments(&srad, 1);
  kernel_tune(job, &srad.find_rates, srad.rated);
  kernel_tune(job, &srad.diffuse, job->rows);
  return srad;
}

static void advance(const struct job *job, struct srad *srad) {
  struct sums sums = moments_of(job, &srad->moments, srad->image);
  set_arguments(srad, speckle(job->n, sums.values, sums.squares));
  kernel_run(job, &srad->find_rates, srad->rated);
  halo_step(job, &srad->halo, &srad->diffuse, srad->next);
  matrix_swap(&srad->image, &srad->next);
}

int main(int argc, char **argv) {
  struct problem problem = read_srad(argc, argv);
  int n = problem.size, steps = WARM_UP_STEPS + problem.steps;
  struct job job = job_begin(n, 2 * REACH);
  struct srad srad = prepare(&job);

  double start = 0;
  for (int step = 0; step < steps; step++) {
    if (step == WARM_UP_STEPS)
      start = job_finish(&job);
    advance(&job, &srad);
  }
  double seconds = job_finish(&job) - start;

  void *result = matrix_fetch(&job, srad.image);
  long wrong = job_end(&job, count_wrong(n, job.rows, result, steps));
  free(result);
  return job.rank ? 0 : report_srad(problem, wrong, seconds);
}
