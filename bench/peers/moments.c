#include "moments.h"

/* Work-items stride over the elements, and each group adds up its own in a tree. */
enum { GPU_GROUP = 256, GPU_GROUPS_A_UNIT = 8 };
// clang-format off
static const char GPU_SOURCE[] = OPENCL(
  kernel void add(BAND, global const double *restrict matrix, global double2 *restrict partials) {
    global const double *values = &AT(matrix, first, 0);
    double2 sums = 0;
    for (long i = get_global_id(0); i < (long)(end - first) * N; i += get_global_size(0))
      sums += (double2)(values[i], values[i] * values[i]);
    local double2 tree[256];
    int item = get_local_id(0);
    tree[item] = sums;
    for (int width = 128; width; width /= 2) {
      barrier(CLK_LOCAL_MEM_FENCE);
      if (item < width)
        tree[item] += tree[item + width];
    }
    if (item == 0)
      partials[get_group_id(0)] = tree[0];
  }
);

/* Each work-item has a contiguous block, and may add it up in any order, so in vectors. */
enum { CPU_GROUPS_A_UNIT = 4 };
static const char CPU_SOURCE[] = "#pragma clang fp reassociate(on)\n" OPENCL(
  kernel void add(BAND, global const double *restrict matrix, global double2 *restrict partials) {
    global const double *values = &AT(matrix, first, 0);
    long count = (long)(end - first) * N, item = get_global_id(0), items = get_global_size(0);
    double sum = 0, squares = 0;
    for (long i = count * item / items; i < count * (item + 1) / items; i++) {
      double square = values[i] * values[i];
      sum += values[i];
      squares += square;
    }
    partials[item] = (double2)(sum, squares);
  }
);
// clang-format on

struct moments moments_new(const struct job *job, struct rows held) {
  cl_uint units;
  check(clGetDeviceInfo(job->device, CL_DEVICE_MAX_COMPUTE_UNITS, sizeof units, &units, NULL),
        "count the compute units");
  bool gpu = job->gpu_schedule;
  struct moments moments = {
      .kernel = kernel_new(program_build(job, gpu ? GPU_SOURCE : CPU_SOURCE, held), "add"),
      .group_count = units * (gpu ? GPU_GROUPS_A_UNIT : CPU_GROUPS_A_UNIT),
      .group_size = gpu ? GPU_GROUP : 1};
  size_t bytes = moments.group_count * sizeof(struct sums);
  cl_int status;
  moments.partials = clCreateBuffer(job->context, CL_MEM_WRITE_ONLY, bytes, NULL, &status);
  check(status, "allocate partial sums");
  moments.staging = job_pinned_memory(job, bytes);

  cl_kernel handle = moments.kernel.handle;
  check(clSetKernelArg(handle, 0, sizeof(int), &job->rows.first), "pass a row");
  check(clSetKernelArg(handle, 1, sizeof(int), &job->rows.end), "pass a row");
  check(clSetKernelArg(handle, FIRST_ARGUMENT + 1, sizeof(cl_mem), &moments.partials),
        "pass partial sums");
  return moments;
}

struct sums moments_of(const struct job *job, const struct moments *moments, struct matrix matrix) {
  kernel_set_matrices(&moments->kernel, 1, &matrix);
  size_t items = moments->group_count * moments->group_size;
  check(clEnqueueNDRangeKernel(job->compute, moments->kernel.handle, 1, NULL, &items,
                               &moments->group_size, 0, NULL, NULL),
        "launch a reduction");
  cl_event copied;
  check(clEnqueueReadBuffer(job->compute, moments->partials, CL_FALSE, 0,
                            moments->group_count * sizeof(struct sums), moments->staging, 0, NULL,
                            &copied),
        "download partial sums");
  check(clFlush(job->compute), "flush a queue");
  job_wait_for_event(job, copied);

  double totals[2] = {0, 0};
  for (size_t group = 0; group < moments->group_count; group++) {
    totals[0] += moments->staging[group].values;
    totals[1] += moments->staging[group].squares;
  }
  MPI_Request request;
  MPI_Iallreduce(MPI_IN_PLACE, totals, 2, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD, &request);
  job_wait_for_requests(job, 1, &request);
  return (struct sums){totals[0], totals[1]};
}
