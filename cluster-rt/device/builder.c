#include "device/builder.h"

#include "device/driver.h"
#include "device/signals.h"
#include "support/cache.h"
#include "support/memory.h"
#include "support/threads.h"

#include <stdlib.h>

static void report_build(struct device *device, cl_program built, cl_int status) {
  size_t bytes = 0;
  clGetProgramBuildInfo(built, device->id, CL_PROGRAM_BUILD_LOG, 0, NULL, &bytes);
  char *log = allocate(bytes + 1, 1);
  clGetProgramBuildInfo(built, device->id, CL_PROGRAM_BUILD_LOG, bytes, log, NULL);
  device_fail(device, "the OpenCL driver could not build this kernel (error %d)%s%s%s", status,
              driver_remedy(), *log ? "; its log is:\n" : "", log);
  free(log);
}

/* Null unless the cache has a binary that the driver takes. */
static cl_program load_binary(const struct device *device, const char *key, const char *options) {
  size_t bytes = 0;
  unsigned char *binary = cache_load(device->cache, key, &bytes);
  if (!binary)
    return NULL;
  cl_program built = clCreateProgramWithBinary(device->context, 1, &device->id, &bytes,
                                               (const unsigned char *[]){binary}, NULL, NULL);
  free(binary);
  if (!built || clBuildProgram(built, 1, &device->id, options, NULL, NULL) == CL_SUCCESS)
    return built;
  clReleaseProgram(built);
  return NULL;
}

static void store_binary(const struct device *device, const char *key, cl_program built) {
  size_t bytes = 0;
  clGetProgramInfo(built, CL_PROGRAM_BINARY_SIZES, sizeof bytes, &bytes, NULL);
  unsigned char *binary = allocate_raw(bytes);
  if (bytes && clGetProgramInfo(built, CL_PROGRAM_BINARIES, sizeof binary, (void *)&binary, NULL) ==
                   CL_SUCCESS)
    cache_store(device->cache, key, binary, bytes);
  free(binary);
}

/* PoCL has failed a sound build, with an empty log, while other ranks made it in the same cache. */
static cl_program compile(struct device *device, const char *source, const char *options) {
  for (int attempts_left = 2; attempts_left-- && driver_can_build(device);) {
    cl_int status = CL_SUCCESS;
    cl_program built = clCreateProgramWithSource(device->context, 1, &source, NULL, &status);
    if (!device_check(device, status, "take a kernel's source"))
      break;
    status = clBuildProgram(built, 1, &device->id, options, NULL, NULL);
    if (status == CL_SUCCESS)
      return built;
    if (!attempts_left)
      report_build(device, built, status);
    clReleaseProgram(built);
  }
  return NULL;
}

static cl_kernel build(struct device *device, const char *source, const char *options,
                       bool is_kept) {
  char *key = is_kept && device->cache
                  ? format_text("binary\n%s\n%s\n%s", device->identity, options, source)
                  : NULL;
  cl_program built = key ? load_binary(device, key, options) : NULL;
  if (!built) {
    built = compile(device, source, options);
    if (built && key)
      store_binary(device, key, built);
  }
  free(key);
  if (!built)
    return NULL;
  cl_int status = CL_SUCCESS;
  cl_kernel kernel = clCreateKernel(built, "acc_main", &status);
  if (status != CL_SUCCESS)
    report_build(device, built, status);
  clReleaseProgram(built);
  return kernel;
}

/* Only a first build starts the driver's compiler, and the program is waiting for that one. Later
 * builds run beside the program, which may be changing its handlers itself. */
cl_kernel builder_build(struct device *device, const char *source, const char *options,
                        bool is_kept) {
  struct signal_handlers handlers;
  struct loan loan;
  bool is_first = !device->has_built;
  device->has_built = true;
  if (is_first)
    signals_save(&handlers);
  thread_lend(&loan, TO_RUN_DRIVER);
  cl_kernel kernel = build(device, source, options, is_kept);
  thread_take_back(&loan);
  if (is_first)
    signals_restore(&handlers);
  return kernel;
}
