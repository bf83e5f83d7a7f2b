/* ../matmul.c by hand: each rank has a block of the rows of A and C, and all of B. */
#include "../problems/matmul.h"
#include "kernel.h"

// clang-format off
static const char SOURCE[] = OPENCL(
  kernel void multiply(BAND, global const double *restrict a, global const double *restrict b,
                       global double *restrict c) {
    EACH_POINT(i, j, 0) {
      double sum = 0;
      for (int k = 0; k < N; k++)
        sum += AT(a, i, k) * b[(long)k * N + j];
      AT(c, i, j) = sum;
    }
  }
);
// clang-format on

int main(int argc, char **argv) {
  struct problem problem = read_matmul(argc, argv);
  int n = problem.size;
  struct job job = job_begin(n, 1);
  struct matrix a = matrix_new(&job, job.rows, fill_a), c = matrix_new(&job, job.rows, NULL);
  struct matrix b = matrix_new(&job, (struct rows){0, n}, fill_b);
  struct kernel multiply = kernel_new(program_build(&job, SOURCE, job.rows), "multiply");
  kernel_set_matrices(&multiply, 3, (struct matrix[]){a, b, c});
  kernel_tune(&job, &multiply, job.rows);

  kernel_run(&job, &multiply, job.rows);
  double start = job_finish(&job);
  for (int step = 0; step < problem.steps; step++)
    kernel_run(&job, &multiply, job.rows);
  double seconds = job_finish(&job) - start;

  void *result = matrix_fetch(&job, c);
  long wrong = job_end(&job, count_wrong_rows(n, job.rows, result));
  free(result);
  return job.rank ? 0 : report_matmul(problem, wrong, seconds);
}
