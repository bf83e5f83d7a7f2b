/* Preloaded, it fails the first FAILING_BUILDS kernel builds. */
#define _GNU_SOURCE
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <dlfcn.h>
#include <stdlib.h>

cl_int clBuildProgram(cl_program program, cl_uint num_devices, const cl_device_id *device_list,
                      const char *options, void (*pfn_notify)(cl_program, void *),
                      void *user_data) {
  static long builds;
  const char *failing = getenv("FAILING_BUILDS");
  if (failing && builds++ < strtol(failing, NULL, 10))
    return CL_BUILD_PROGRAM_FAILURE;
  __typeof__(clBuildProgram) *real = dlsym(RTLD_NEXT, "clBuildProgram");
  return real(program, num_devices, device_list, options, pfn_notify, user_data);
}
