// Preloaded into a server, it has no room for a buffer of 400 KiB, as if others had filled a GPU,
// and it refuses a kernel while 64 are queued.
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

cl_int clEnqueueNDRangeKernel(cl_command_queue command_queue, cl_kernel kernel, cl_uint work_dim,
                              const size_t *global_work_offset, const size_t *global_work_size,
                              const size_t *local_work_size, cl_uint num_events_in_wait_list,
                              const cl_event *event_wait_list, cl_event *event) {
  static cl_event ring[64];
  static int count;
  cl_event *place = &ring[count++ % 64];
  cl_int state = CL_COMPLETE;
  if (*place)
    clGetEventInfo(*place, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state, NULL);
  if (state != CL_COMPLETE)
    return CL_OUT_OF_RESOURCES;
  __typeof__(clEnqueueNDRangeKernel) *real = dlsym(RTLD_NEXT, "clEnqueueNDRangeKernel");
  cl_int status = real(command_queue, kernel, work_dim, global_work_offset, global_work_size,
                       local_work_size, num_events_in_wait_list, event_wait_list, place);
  if (event)
    clRetainEvent(*event = *place);
  return status;
}
