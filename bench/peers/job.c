#define _GNU_SOURCE
#include "job.h"

#include <sched.h>
#include <strings.h>

enum { MOST_PLATFORMS = 16, MOST_DEVICES = 64 };

_Noreturn void fail(const char *message) {
  fprintf(stderr, "error: %s\n", message);
  MPI_Abort(MPI_COMM_WORLD, 2);
  exit(2);
}

void check(cl_int status, const char *action) {
  if (status == CL_SUCCESS)
    return;
  char message[200];
  snprintf(message, sizeof message, "OpenCL could not %s (status %d)", action, status);
  fail(message);
}

static bool is_set_to(const char *variable, const char *value) {
  const char *text = getenv(variable);
  return text && !strcasecmp(text, value);
}

/* A node's ranks take its devices in turn. Null if there is none. */
static cl_device_id find_device(cl_device_type type, int local_rank) {
  cl_platform_id platforms[MOST_PLATFORMS];
  cl_uint platform_count = 0;
  check(clGetPlatformIDs(MOST_PLATFORMS, platforms, &platform_count), "list the platforms");
  for (cl_uint i = 0; i < platform_count && i < MOST_PLATFORMS; i++) {
    cl_device_id devices[MOST_DEVICES];
    cl_uint count = 0;
    if (clGetDeviceIDs(platforms[i], type, MOST_DEVICES, devices, &count) == CL_SUCCESS && count)
      return devices[local_rank % (count < MOST_DEVICES ? count : MOST_DEVICES)];
  }
  return NULL;
}

static cl_command_queue new_queue(const struct job *job) {
  cl_int status;
  cl_command_queue queue = clCreateCommandQueue(job->context, job->device, 0, &status);
  check(status, "make a queue");
  return queue;
}

static void open_device(struct job *job) {
  MPI_Comm node;
  int local_rank, local_count;
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
  MPI_Comm_rank(node, &local_rank);
  MPI_Comm_size(node, &local_count);
  MPI_Comm_free(&node);

  bool needs_gpu = is_set_to("ACC_DEVICE_TYPE", "gpu") || is_set_to("ACC_DEVICE_TYPE", "nvidia") ||
                   is_set_to("ACC_DEVICE_TYPE", "radeon");
  if (!is_set_to("ACC_DEVICE_TYPE", "cpu"))
    job->device = find_device(CL_DEVICE_TYPE_GPU, local_rank);
  bool is_gpu = job->device;
  if (!is_gpu && !needs_gpu)
    job->device = find_device(CL_DEVICE_TYPE_CPU, local_rank);
  if (!job->device)
    fail("there is no such OpenCL device");
  job->gpu_schedule = is_set_to("ACCCLUSTER_SCHEDULE", "gpu") ||
                      (is_gpu && !is_set_to("ACCCLUSTER_SCHEDULE", "cpu"));

  cpu_set_t cores;
  job->may_spin =
      is_gpu && !sched_getaffinity(0, sizeof cores, &cores) && local_count <= CPU_COUNT(&cores);

  cl_int status;
  job->context = clCreateContext(NULL, 1, &job->device, NULL, NULL, &status);
  check(status, "make a context");
  job->compute = new_queue(job);
  job->copies = job->gpu_schedule ? new_queue(job) : job->compute;
}

struct job job_begin(int n, int least_rows) {
  struct job job = {.n = n};
  int provided;
  MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &provided);
  MPI_Comm_rank(MPI_COMM_WORLD, &job.rank);
  MPI_Comm_size(MPI_COMM_WORLD, &job.rank_count);
  if (n / job.rank_count < least_rows)
    fail("the size is too small for this many ranks");
  job.rows =
      (struct rows){(long)n * job.rank / job.rank_count, (long)n * (job.rank + 1) / job.rank_count};
  open_device(&job);
  return job;
}

long job_end(const struct job *job, long wrong) {
  MPI_Request request;
  MPI_Iallreduce(MPI_IN_PLACE, &wrong, 1, MPI_LONG, MPI_SUM, MPI_COMM_WORLD, &request);
  job_wait_for_requests(job, 1, &request);
  MPI_Finalize();
  return wrong;
}

double job_finish(const struct job *job) {
  check(clFinish(job->compute), "finish its work");
  MPI_Request request;
  MPI_Ibarrier(MPI_COMM_WORLD, &request);
  job_wait_for_requests(job, 1, &request);
  return now();
}

/* Spinning would starve the device's threads or the rank that is waited for. A sleep is an eighth
 * of the wait so far, so it adds little to it. */
static void back_off(double since) {
  double waited = now() - since;
  if (waited > 200e-6)
    nanosleep(&(struct timespec){.tv_nsec = fmin(waited / 8, 1e-3) * 1e9}, NULL);
  else if (waited > 5e-6)
    sched_yield();
}

void job_wait_for_requests(const struct job *job, int count, MPI_Request *requests) {
  double since = now();
  for (int i = 0; i < count;) {
    int done;
    MPI_Test(&requests[i], &done, MPI_STATUS_IGNORE);
    if (done)
      i++;
    else if (!job->may_spin)
      back_off(since);
  }
}

static bool is_pending(cl_event event) {
  cl_int state;
  check(clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state, NULL),
        "test an event");
  return state > CL_COMPLETE;
}

void job_wait_for_event(const struct job *job, cl_event event) {
  /* A CPU's driver sleeps in clWaitForEvents, but a GPU's spins. */
  if (job->gpu_schedule && !job->may_spin)
    for (double since = now(); is_pending(event);)
      back_off(since);
  check(clWaitForEvents(1, &event), "wait for an event");
  clReleaseEvent(event);
}

void *job_pinned_memory(const struct job *job, size_t bytes) {
  cl_int status;
  cl_mem buffer = clCreateBuffer(job->context, CL_MEM_ALLOC_HOST_PTR, bytes, NULL, &status);
  check(status, "allocate pinned memory");
  void *memory = clEnqueueMapBuffer(job->copies, buffer, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0,
                                    bytes, 0, NULL, NULL, &status);
  check(status, "map pinned memory");
  return memory;
}
