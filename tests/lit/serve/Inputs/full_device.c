// Preloaded into a server, it has no room for a buffer of 400 KiB, as if others had filled a GPU.
#define _GNU_SOURCE
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <dlfcn.h>

cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t size, void *host_ptr,
                      cl_int *errcode_ret) {
  __typeof__(clCreateBuffer) *real = dlsym(RTLD_NEXT, "clCreateBuffer");
  if (size != 400 << 10)
    return real(context, flags, size, host_ptr, errcode_ret);
  *errcode_ret = CL_MEM_OBJECT_ALLOCATION_FAILURE;
  return NULL;
}
