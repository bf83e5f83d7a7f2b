/* Preloaded, it refuses every buffer after the first GOOD_BUFFERS. */
#define _GNU_SOURCE
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <dlfcn.h>
#include <stdlib.h>

cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t size, void *host_ptr,
                      cl_int *errcode_ret) {
  static long buffers;
  const char *good = getenv("GOOD_BUFFERS");
  if (good && buffers++ >= strtol(good, NULL, 10)) {
    if (errcode_ret)
      *errcode_ret = CL_MEM_OBJECT_ALLOCATION_FAILURE;
    return NULL;
  }
  __typeof__(clCreateBuffer) *real = dlsym(RTLD_NEXT, "clCreateBuffer");
  return real(context, flags, size, host_ptr, errcode_ret);
}
