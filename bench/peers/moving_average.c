/* ../moving_average.c the plain way, on one device: an upload, a kernel and a download, from and to
 * the program's own arrays. The buffers are made once. */
#include "../problems/moving_average.h"
#include "kernel.h"

enum { GROUP = 256 };

// clang-format off
static const char SOURCE[] = OPENCL(
  kernel void average(global const double *restrict in, global double *restrict out) {
    long i = get_global_id(0) + 1;
    if (i < N - 1)
      out[i] = (in[i - 1] + in[i] + in[i + 1]) / 3;
  }
);
// clang-format on

static void average(const struct job *job, cl_kernel kernel, const cl_mem buffers[2],
                    const double *in, double *out) {
  size_t bytes = job->n * sizeof *in, group = GROUP, items = (job->n + group - 1) / group * group;
  check(clEnqueueWriteBuffer(job->compute, buffers[0], CL_FALSE, 0, bytes, in, 0, NULL, NULL),
        "upload");
  check(clEnqueueNDRangeKernel(job->compute, kernel, 1, NULL, &items, &group, 0, NULL, NULL),
        "launch a kernel");
  check(clEnqueueReadBuffer(job->compute, buffers[1], CL_TRUE, sizeof *out, bytes - 2 * sizeof *out,
                            out + 1, 0, NULL, NULL),
        "download");
}

int main(int argc, char **argv) {
  struct problem problem = read_moving_average(argc, argv);
  int n = problem.size;
  struct job job = job_begin(n, 1);
  if (job.rank_count > 1)
    fail("this version runs on one rank");
  double *in = allocate(1, n), *out = allocate(1, n);
  cl_kernel kernel = kernel_new(program_build(&job, SOURCE, job.rows), "average").handle;
  cl_mem buffers[2];
  for (int i = 0; i < 2; i++) {
    cl_int status;
    buffers[i] = clCreateBuffer(job.context, CL_MEM_READ_WRITE, n * sizeof *in, NULL, &status);
    check(status, "allocate an array");
    check(clSetKernelArg(kernel, i, sizeof(cl_mem), &buffers[i]), "pass an array");
  }

  average(&job, kernel, buffers, in, out);
  fill_input(n, in);
  double start = now();
  for (int step = 0; step < problem.steps; step++)
    average(&job, kernel, buffers, in, out);
  int status = report_moving_average(problem, in, out, now() - start);
  job_end(&job, 0);
  free(in);
  free(out);
  return status;
}
