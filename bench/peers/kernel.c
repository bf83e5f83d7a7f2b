#include "kernel.h"

static const char PRELUDE[] =
    "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n"
    "#define BAND int first, int end\n"
    "#define AT(matrix, i, j) matrix[((long)(i) - ORIGIN) * N + (j)]\n"
    "#if GPU\n"
    "#define EACH_POINT(i, j, margin) int i = first + get_global_id(1), j = get_global_id(0);"
    "  if (i < end && j >= margin && j < N - margin)\n"
    "#else\n"
    "#define EACH_POINT(i, j, margin) int i = first + get_global_id(0);"
    "  for (int j = margin; j < N - margin; j++)\n"
    "#endif\n";

static const size_t SHAPES[][2] = {{128, 2}, {256, 1}, {64, 4}, {32, 8}, {16, 16}};
enum { SHAPE_COUNT = sizeof SHAPES / sizeof *SHAPES, TRIALS = 3 };

cl_program program_build(const struct job *job, const char *source, struct rows held) {
  cl_int status;
  cl_program program =
      clCreateProgramWithSource(job->context, 2, (const char *[]){PRELUDE, source}, NULL, &status);
  check(status, "take a source");
  char options[100];
  snprintf(options, sizeof options, "-DN=%d -DORIGIN=%d -DGPU=%d", job->n, held.first,
           job->gpu_schedule);
  if (clBuildProgram(program, 1, &job->device, options, NULL, NULL) != CL_SUCCESS) {
    static char log[1 << 16] = "a kernel did not build";
    clGetProgramBuildInfo(program, job->device, CL_PROGRAM_BUILD_LOG, sizeof log, log, NULL);
    fail(log);
  }
  return program;
}

struct kernel kernel_new(cl_program program, const char *name) {
  cl_int status;
  struct kernel kernel = {clCreateKernel(program, name, &status), {SHAPES[0][0], SHAPES[0][1]}};
  check(status, "find a kernel");
  return kernel;
}

void kernel_set_matrices(const struct kernel *kernel, int count, const struct matrix *matrices) {
  for (int i = 0; i < count; i++)
    check(clSetKernelArg(kernel->handle, FIRST_ARGUMENT + i, sizeof(cl_mem), &matrices[i].buffer),
          "pass a matrix");
}

static size_t round_up(size_t count, size_t unit) { return (count + unit - 1) / unit * unit; }

void kernel_run(const struct job *job, const struct kernel *kernel, struct rows band) {
  if (band.first >= band.end)
    return;
  check(clSetKernelArg(kernel->handle, 0, sizeof band.first, &band.first), "pass a row");
  check(clSetKernelArg(kernel->handle, 1, sizeof band.end, &band.end), "pass a row");
  size_t rows = band.end - band.first, one = 1;
  size_t points[] = {round_up(job->n, kernel->group[0]), round_up(rows, kernel->group[1])};
  bool gpu = job->gpu_schedule;
  check(clEnqueueNDRangeKernel(job->compute, kernel->handle, gpu ? 2 : 1, NULL,
                               gpu ? points : &rows, gpu ? kernel->group : &one, 0, NULL, NULL),
        "launch a kernel");
}

static int fastest_shape(const struct job *job, cl_kernel handle, struct rows band) {
  int best = 0;
  double least = INFINITY;
  for (int trial = 0; trial < TRIALS * SHAPE_COUNT; trial++) {
    int shape = trial % SHAPE_COUNT;
    double start = now();
    kernel_run(job, &(struct kernel){handle, {SHAPES[shape][0], SHAPES[shape][1]}}, band);
    check(clFinish(job->compute), "try a group shape");
    double seconds = now() - start;
    if (seconds < least) {
      least = seconds;
      best = shape;
    }
  }
  return best;
}

void kernel_tune(const struct job *job, struct kernel *kernel, struct rows band) {
  if (!job->gpu_schedule)
    return;
  /* Rank 0 measures alone, because ranks may share a device. */
  job_finish(job);
  int shape = job->rank == 0 ? fastest_shape(job, kernel->handle, band) : 0;
  MPI_Request request;
  MPI_Ibcast(&shape, 1, MPI_INT, 0, MPI_COMM_WORLD, &request);
  job_wait_for_requests(job, 1, &request);
  kernel->group[0] = SHAPES[shape][0];
  kernel->group[1] = SHAPES[shape][1];
}
