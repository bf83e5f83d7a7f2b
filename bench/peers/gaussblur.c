/* ../gaussblur.c by hand: blocks of rows, with a halo of two. */
#include "../problems/gaussblur.h"
#include "halo.h"

enum { RADIUS = 2 };

// clang-format off
static const char SOURCE[] = OPENCL(
  kernel void blur(BAND, global const double *restrict in, global double *restrict out) {
    EACH_POINT(y, x, 2) {
      global const double *p = &AT(in, y, x);
      AT(out, y, x) =
          (36 * p[0] + 24 * (p[-N] + p[-1] + p[1] + p[N]) +
           16 * (p[-N - 1] + p[-N + 1] + p[N - 1] + p[N + 1]) +
           6 * (p[-2 * N] + p[-2] + p[2] + p[2 * N]) +
           4 * (p[-2 * N - 1] + p[-2 * N + 1] + p[-N - 2] + p[-N + 2] +
                p[N - 2] + p[N + 2] + p[2 * N - 1] + p[2 * N + 1]) +
           p[-2 * N - 2] + p[-2 * N + 2] + p[2 * N - 2] + p[2 * N + 2]) / 256;
    }
  }
);
// clang-format on

int main(int argc, char **argv) {
  struct problem problem = read_gaussblur(argc, argv);
  int n = problem.size, steps = WARM_UP_STEPS + problem.steps;
  struct job job = job_begin(n, 2 * RADIUS);
  struct rows held = rows_with_halo(&job, RADIUS);
  /* The frame is never written. */
  struct rows band = {held.first + RADIUS, held.end - RADIUS};
  struct matrix in = matrix_new(&job, held, fill_image), out = matrix_new(&job, held, NULL);
  struct halo halo = halo_new(&job, RADIUS, band);
  struct kernel blur = kernel_new(program_build(&job, SOURCE, held), "blur");
  kernel_set_matrices(&blur, 2, (struct matrix[]){in, out});
  kernel_tune(&job, &blur, band);

  double start = 0;
  for (int step = 0; step < steps; step++) {
    if (step == WARM_UP_STEPS)
      start = job_finish(&job);
    kernel_set_matrices(&blur, 2, (struct matrix[]){in, out});
    halo_step(&job, &halo, &blur, out);
    matrix_swap(&in, &out);
  }
  double seconds = job_finish(&job) - start;

  void *result = matrix_fetch(&job, in);
  long wrong = job_end(&job, count_wrong(n, job.rows, result, steps));
  free(result);
  return job.rank ? 0 : report_gaussblur(problem, wrong, seconds);
}
