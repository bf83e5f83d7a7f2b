/* A library to preload, so that all runs and ranks of a batch share one build of each kernel.
 *
 * PoCL's own cache preprocesses 18,000 lines of declarations even on a hit, and ranks that miss
 * together all compile. Here one builds under a lock, and the others load its binary from the
 * folder HUNT_BINARIES. Each build's options go there
 * too, and HUNT_PRELUDE is put before each source. */
#define _GNU_SOURCE
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <dlfcn.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <unistd.h>

#define NEXT(function) ((__typeof__(&(function)))dlsym(RTLD_NEXT, #function))

/* What the runtime holds as a cl_program. It builds at once, while its source is still there. */
struct proxy {
  cl_context context;
  const char *source;
  cl_program built;
};

static struct proxy *proxy_of(cl_program program) { return (struct proxy *)program; }

static uint64_t hash(uint64_t state, const char *text) {
  for (; *text; text++)
    state = (state ^ (unsigned char)*text) * 0x100000001b3;
  return state;
}

static void require(int holds, const char *what) {
  if (holds)
    return;
  perror(what);
  abort();
}

cl_program clCreateProgramWithSource(cl_context context, cl_uint count, const char **strings,
                                     const size_t *lengths, cl_int *errcode_ret) {
  struct proxy *proxy = malloc(sizeof *proxy);
  require(proxy && count == 1 && !lengths, "clCreateProgramWithSource");
  *proxy = (struct proxy){context, strings[0], NULL};
  *errcode_ret = CL_SUCCESS;
  return (cl_program)proxy;
}

static void load(struct proxy *proxy, const cl_device_id *device, int file, size_t bytes) {
  unsigned char *binary = malloc(bytes);
  require(binary && pread(file, binary, bytes, 0) == (ssize_t)bytes, "reading a binary");
  proxy->built = clCreateProgramWithBinary(proxy->context, 1, device, &bytes,
                                           (const unsigned char *[]){binary}, NULL, NULL);
  free(binary);
}

static void store(cl_program built, int file) {
  size_t bytes = 0;
  clGetProgramInfo(built, CL_PROGRAM_BINARY_SIZES, sizeof bytes, &bytes, NULL);
  unsigned char *binary = malloc(bytes);
  clGetProgramInfo(built, CL_PROGRAM_BINARIES, sizeof binary, (void *)&binary, NULL);
  require(binary && write(file, binary, bytes) == (ssize_t)bytes, "writing a binary");
  free(binary);
}

static void note_options(const char *binary, const char *options) {
  char path[4200];
  snprintf(path, sizeof path, "%s.options", binary);
  FILE *file = fopen(path, "w");
  require(file && fputs(options, file) >= 0 && fclose(file) == 0, path);
}

cl_int clBuildProgram(cl_program program, cl_uint num_devices, const cl_device_id *device_list,
                      const char *options, void (*pfn_notify)(cl_program, void *),
                      void *user_data) {
  struct proxy *proxy = proxy_of(program);
  char path[4096];
  snprintf(path, sizeof path, "%s/%016" PRIx64, getenv("HUNT_BINARIES"),
           hash(hash(0xcbf29ce484222325, proxy->source), options));
  int file = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
  require(file >= 0 && flock(file, LOCK_EX) == 0, path);
  size_t bytes = lseek(file, 0, SEEK_END);
  if (bytes)
    load(proxy, device_list, file, bytes);
  else
    proxy->built = NEXT(clCreateProgramWithSource)(
        proxy->context, 2, (const char *[]){getenv("HUNT_PRELUDE"), proxy->source}, NULL, NULL);
  cl_int status =
      NEXT(clBuildProgram)(proxy->built, num_devices, device_list, options, pfn_notify, user_data);
  if (!bytes && status == CL_SUCCESS) {
    store(proxy->built, file);
    note_options(path, options);
  }
  close(file);
  return status;
}

cl_int clGetProgramBuildInfo(cl_program program, cl_device_id device,
                             cl_program_build_info param_name, size_t param_value_size,
                             void *param_value, size_t *param_value_size_ret) {
  return NEXT(clGetProgramBuildInfo)(proxy_of(program)->built, device, param_name, param_value_size,
                                     param_value, param_value_size_ret);
}

cl_kernel clCreateKernel(cl_program program, const char *kernel_name, cl_int *errcode_ret) {
  return NEXT(clCreateKernel)(proxy_of(program)->built, kernel_name, errcode_ret);
}

cl_int clReleaseProgram(cl_program program) {
  cl_int status = NEXT(clReleaseProgram)(proxy_of(program)->built);
  free(proxy_of(program));
  return status;
}
