#include "device/probes.h"

#include "device/conveyor.h"
#include "device/program.h"
#include "support/clock.h"
#include "support/integers.h"
#include "support/memory.h"

#include <stdlib.h>

enum {
  TRIALS = 4,
  CPU_COPY_BYTES = 2 << 20,
  GPU_COPY_BYTES = 32 << 20, /* or a launch would take longer than the copy */
  MESSAGE_BYTES = 128 << 10,
  KERNEL_ITEMS = 1 << 22,
  KERNEL_TIME = 50 * MILLISECOND,
};

/* Copies the buffer's first `bytes` to the host, or if that is null, to the bytes after them. */
static double time_copy(struct device *device, cl_mem buffer, size_t bytes, void *host) {
  int64_t best = INT64_MAX;
  for (int trial = 0; trial < TRIALS && !device->failed; trial++) {
    int64_t since = nanoseconds();
    device_check(
        device,
        host ? clEnqueueReadBuffer(device->queue, buffer, CL_FALSE, 0, bytes, host, 0, NULL, NULL)
             : clEnqueueCopyBuffer(device->queue, buffer, buffer, 0, bytes, bytes, 0, NULL, NULL),
        "time a copy");
    device_finish(device);
    best = smaller(best, nanoseconds() - since);
  }
  return (double)best;
}

/* Null if the device has failed. */
static cl_mem zeroed_buffer(struct device *device, size_t bytes) {
  if (device->failed)
    return NULL;
  cl_int status = CL_SUCCESS, zero = 0;
  cl_mem buffer = clCreateBuffer(device->context, CL_MEM_READ_WRITE, bytes, NULL, &status);
  if (buffer)
    status =
        clEnqueueFillBuffer(device->queue, buffer, &zero, sizeof zero, 0, bytes, 0, NULL, NULL);
  device_check(device, status, "time the device");
  return buffer;
}

/* The part of a time that grows with its size. Noise must not make it vanish. */
static double beyond(double time, double fixed) {
  return time > 2 * fixed ? time - fixed : time / 2;
}

/* One way: half of a round trip. */
static double time_staging(struct device *device, struct load load) {
  int64_t best = INT64_MAX;
  for (int trial = 0; trial < TRIALS; trial++) {
    int64_t since = nanoseconds();
    conveyor_upload(device, load);
    conveyor_download(device, load);
    device_finish(device);
    best = smaller(best, nanoseconds() - since);
  }
  return (double)best / 2;
}

struct device_costs probe_device(struct device *device) {
  size_t bytes = device->processor.is_gpu ? GPU_COPY_BYTES : CPU_COPY_BYTES;
  cl_mem buffer = zeroed_buffer(device, 2 * bytes);
  if (!buffer)
    return (struct device_costs){0};
  char *host = allocate_raw(bytes);
  struct device_costs costs = {.launch = time_copy(device, buffer, sizeof(int64_t), host)};
  costs.access = beyond(time_copy(device, buffer, bytes, NULL), costs.launch) /
                 (2.0 * (double)words_of((int64_t)bytes));
  costs.byte =
      beyond(time_copy(device, buffer, CPU_COPY_BYTES, host), costs.launch) / CPU_COPY_BYTES;
  if (device->processor.is_gpu) {
    costs.staged_copy =
        time_staging(device, (struct load){buffer, 0, host, CPU_COPY_BYTES / 2, NULL});
    costs.staged_byte =
        beyond(time_staging(device, (struct load){buffer, 0, host, (int64_t)bytes, NULL}),
               costs.staged_copy) /
        (double)bytes;
  }
  free(host);
  clReleaseMemObject(buffer);
  return costs;
}

static void run_once(struct device *device, const struct variant *variant) {
  size_t global = KERNEL_ITEMS, local = variant->max_group_size >= 64 ? 64 : 1;
  device_check(device,
               clEnqueueNDRangeKernel(device->queue, variant->kernel, 1, NULL, &global, &local, 0,
                                      NULL, NULL),
               "time a kernel");
  device_finish(device);
}

/* An average, so that ranks which share a device each find their part of it. */
static double runs_a_second(struct device *device, const struct variant *variant) {
  run_once(device, variant);
  int64_t since = nanoseconds(), runs = 0;
  for (; nanoseconds() - since < KERNEL_TIME && !device->failed; runs++)
    run_once(device, variant);
  return (double)runs * SECOND / (double)(nanoseconds() - since);
}

double probe_kernel(struct device *device) {
  static char source[] = "kernel void acc_main(global float *a) {\n"
                         "  float x = a[get_global_id(0)];\n"
                         "  a[get_global_id(0)] = ((x * 0.1f + 0.2f) * x + 0.3f) * x + 0.1f;\n"
                         "}\n";
  cl_mem buffer = zeroed_buffer(device, KERNEL_ITEMS * sizeof(float));
  if (!buffer)
    return 0;
  struct program program = {.source = source};
  const struct variant *variant = program_variant(device, &program, &(struct variant_key){0}, NULL);
  double rate = 0;
  if (variant && device_check(device, clSetKernelArg(variant->kernel, 0, sizeof(cl_mem), &buffer),
                              "time a kernel"))
    rate = runs_a_second(device, variant);
  if (variant)
    clReleaseKernel(variant->kernel);
  free(program.variants);
  clReleaseMemObject(buffer);
  return rate;
}

/* One way: half of a round trip. */
static double time_message(parcel_exchange *carry, struct parcel parcel, int trials) {
  int64_t best = INT64_MAX;
  for (int trial = 0; trial < trials; trial++) {
    int64_t since = nanoseconds();
    for (int leg = 0; leg < 2; leg++, parcel.outgoing = !parcel.outgoing)
      carry_parcel(carry, parcel, true);
    best = smaller(best, nanoseconds() - since);
  }
  return (double)best / 2;
}

struct link_costs probe_link(parcel_exchange *carry, int peer, bool goes_first) {
  char *data = allocate(MESSAGE_BYTES, 1);
  double small = time_message(carry, (struct parcel){peer, goes_first, data, 1}, 4 * TRIALS);
  double large =
      time_message(carry, (struct parcel){peer, goes_first, data, MESSAGE_BYTES}, TRIALS);
  free(data);
  return (struct link_costs){small, beyond(large, small) / MESSAGE_BYTES};
}
