#include "device/device.h"

#include "device/driver.h"
#include "device/signals.h"
#include "support/memory.h"
#include "support/threads.h"

#include <stdarg.h>
#include <stdlib.h>

enum { MAX_PLATFORMS = 16, MAX_DEVICES = 64, VENDOR_NVIDIA = 0x10de, VENDOR_AMD = 0x1002 };
enum { SPARE_FRACTION = 8 }; /* of the device's memory, which other ranks may want */

void device_fail(struct device *device, const char *format, ...) {
  if (device->failed)
    return;
  device->failed = true;
  size_t used = snprintf(device->failure, sizeof device->failure / 2,
                         "%.4096s: error: ", device->place ? device->place : "acccluster");
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(device->failure + used, sizeof device->failure - used, format, arguments);
  va_end(arguments);
}

bool device_check(struct device *device, cl_int status, const char *action) {
  if (status == CL_MEM_OBJECT_ALLOCATION_FAILURE || status == CL_OUT_OF_HOST_MEMORY)
    device_fail(device, "no device memory left to %s; use more ranks or devices", action);
  else if (status != CL_SUCCESS)
    device_fail(device,
                "OpenCL could not %s (error %d); check that the kernels stay inside the "
                "subarrays of their data clauses",
                action, status);
  return !device->failed;
}

/* A property of up to 8 bytes; 0 if the driver will not say. */
static int64_t property(cl_device_id id, cl_device_info name) {
  int64_t value = 0;
  return clGetDeviceInfo(id, name, sizeof value, &value, NULL) == CL_SUCCESS ? value : 0;
}

struct device_list {
  cl_device_id ids[MAX_DEVICES];
  int count;
};

/* A vendor of 0 is any. */
static struct device_list list_devices(cl_device_type type, int64_t vendor) {
  struct device_list list = {0};
  cl_platform_id platforms[MAX_PLATFORMS];
  cl_uint platform_count = 0;
  if (clGetPlatformIDs(MAX_PLATFORMS, platforms, &platform_count) != CL_SUCCESS)
    return list;
  for (cl_uint p = 0; p < platform_count && p < MAX_PLATFORMS; p++) {
    cl_device_id ids[MAX_DEVICES];
    cl_uint count = 0;
    if (clGetDeviceIDs(platforms[p], type, MAX_DEVICES, ids, &count) != CL_SUCCESS)
      continue;
    for (cl_uint i = 0; i < count && list.count < MAX_DEVICES && i < MAX_DEVICES; i++)
      if (!vendor || property(ids[i], CL_DEVICE_VENDOR_ID) == vendor)
        list.ids[list.count++] = ids[i];
  }
  return list;
}

static struct device_list candidates(enum device_type type) {
  if (type == DEVICE_CPU)
    return list_devices(CL_DEVICE_TYPE_CPU, 0);
  int64_t vendor = type == DEVICE_NVIDIA ? VENDOR_NVIDIA : type == DEVICE_RADEON ? VENDOR_AMD : 0;
  struct device_list gpus = list_devices(CL_DEVICE_TYPE_GPU, vendor);
  bool any_will_do = type == DEVICE_DEFAULT || type == DEVICE_NOT_HOST;
  return gpus.count || !any_will_do ? gpus : list_devices(CL_DEVICE_TYPE_ALL, 0);
}

static int64_t number_in(const struct device_list *list, struct device_choice choice) {
  return choice.number >= 0 ? choice.number : choice.node_rank % list->count;
}

/* Null if the list has no such device. */
static cl_device_id pick(const struct device_list *list, struct device_choice choice) {
  if (!list->count || choice.number >= list->count)
    return NULL;
  return list->ids[number_in(list, choice)];
}

static bool select_device(struct device *device, const struct device_list *list,
                          struct device_choice choice) {
  if (!list->count && list_devices(CL_DEVICE_TYPE_ALL, 0).count)
    device_fail(device, "no OpenCL device is of the type in ACC_DEVICE_TYPE; install its driver, "
                        "or unset the variable");
  else if (!list->count)
    device_fail(device, "no OpenCL device was found; install a driver such as pocl-opencl-icd, "
                        "and if PoCL is there, check that it can write to POCL_CACHE_DIR");
  else if (choice.number >= list->count)
    device_fail(device, "no OpenCL device has the number in ACC_DEVICE_NUM; use 0 to %d",
                list->count - 1);
  else
    device->id = pick(list, choice);
  return pick(list, choice) && !device->failed;
}

static void create_queues(struct device *device) {
  cl_context_properties platform[] = {CL_CONTEXT_PLATFORM, property(device->id, CL_DEVICE_PLATFORM),
                                      0};
  cl_int status = CL_SUCCESS;
  device->context = clCreateContext(platform, 1, &device->id, NULL, NULL, &status);
  if (status == CL_SUCCESS)
    device->queue =
        clCreateCommandQueue(device->context, device->id,
                             device->journal.detail ? CL_QUEUE_PROFILING_ENABLE : 0, &status);
  for (int direction = 0; direction < DIRECTIONS; direction++)
    device->copy_queues[direction] =
        status == CL_SUCCESS && device->processor.is_gpu
            ? clCreateCommandQueue(device->context, device->id, 0, &status)
            : device->queue;
  if (status != CL_SUCCESS)
    device_fail(device,
                "the OpenCL device could not be opened (error %d); choose another with "
                "ACC_DEVICE_TYPE or ACC_DEVICE_NUM",
                status);
}

static enum device_type type_of(cl_device_id id) {
  int64_t type = property(id, CL_DEVICE_TYPE), vendor = property(id, CL_DEVICE_VENDOR_ID);
  if (!(type & CL_DEVICE_TYPE_GPU))
    return type & CL_DEVICE_TYPE_CPU ? DEVICE_CPU : DEVICE_NOT_HOST;
  return vendor == VENDOR_NVIDIA ? DEVICE_NVIDIA
         : vendor == VENDOR_AMD  ? DEVICE_RADEON
                                 : DEVICE_GPU;
}

static void write_report(const struct device_list *list, struct device_choice choice,
                         struct device_report *report) {
  cl_device_id id = pick(list, choice);
  enum schedule_style style = choice.style;
  *report = (struct device_report){.name = "unnamed",
                                   .type = type_of(id),
                                   .runs_as_gpu = style == STYLE_AUTO ? type_of(id) != DEVICE_CPU
                                                                      : style == STYLE_GPU,
                                   .memory_bytes = property(id, CL_DEVICE_GLOBAL_MEM_SIZE),
                                   .buffer_bytes = property(id, CL_DEVICE_MAX_MEM_ALLOC_SIZE),
                                   .number = number_in(list, choice),
                                   .count = list->count};
  clGetDeviceInfo(id, CL_DEVICE_NAME, sizeof report->name, report->name, NULL);
  clGetDeviceInfo(id, CL_DEVICE_VENDOR, sizeof report->vendor, report->vendor, NULL);
  clGetDeviceInfo(id, CL_DRIVER_VERSION, sizeof report->driver, report->driver, NULL);
}

static void measure(struct device *device, bool as_gpu) {
  int64_t units = property(device->id, CL_DEVICE_MAX_COMPUTE_UNITS);
  device->processor =
      (struct processor){.is_gpu = as_gpu,
                         .compute_units = units ? units : 1,
                         .max_group_size = property(device->id, CL_DEVICE_MAX_WORK_GROUP_SIZE)};
  device->processor.local_bytes = property(device->id, CL_DEVICE_LOCAL_MEM_SIZE);
  device->processor.vector_bytes =
      property(device->id, CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT) * sizeof(float);
  device->rounds_correctly =
      property(device->id, CL_DEVICE_SINGLE_FP_CONFIG) & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT;
}

struct guard {
  struct signal_handlers handlers;
  struct loan loan;
};

/* These go round anything that may load a driver. */
static void raise_guard(struct guard *guard) {
  /* PoCL would otherwise swallow the host program's integer divisions by zero. */
  setenv("POCL_SIGFPE_HANDLER", "0", 0);
  signals_save(&guard->handlers);
  thread_lend(&guard->loan, TO_START_DRIVER);
}

static void lower_guard(const struct guard *guard) {
  signals_restore(&guard->handlers);
  thread_take_back(&guard->loan);
}

void device_describe(struct device_choice choice, struct device_report *report) {
  struct guard guard;
  raise_guard(&guard);
  struct device_list list = candidates(choice.type);
  *report = (struct device_report){0};
  if (pick(&list, choice))
    write_report(&list, choice, report);
  lower_guard(&guard);
}

void device_open(struct device *device, struct device_choice choice, struct device_report *report) {
  struct guard guard;
  raise_guard(&guard);
  struct device_list list = candidates(choice.type);
  if (select_device(device, &list, choice)) {
    driver_watch(device);
    write_report(&list, choice, report);
    measure(device, report->runs_as_gpu);
    device->processor.keeps_tactics = choice.keeps_tactics;
    report->wave = geometry_wave(&device->processor);
    device->identity = format_text("%s\n%s", report->name, report->driver);
    device->spares.room = device->landlord ? 0 : report->memory_bytes / SPARE_FRACTION;
    create_queues(device);
  }
  lower_guard(&guard);
}

cl_event device_mark(struct device *device) {
  cl_event event = NULL;
  if (device->is_busy && !device->failed &&
      device_check(device, clEnqueueMarkerWithWaitList(device->queue, 0, NULL, &event),
                   "order a copy"))
    clFlush(device->queue);
  return event;
}

void device_await(struct device *device, cl_event event) {
  if (!event || device->copy_queues[TO_DEVICE] == device->queue)
    return;
  device->is_busy = true;
  device_check(device, clEnqueueBarrierWithWaitList(device->queue, 1, &event, NULL),
               "order a copy");
}

void device_finish(struct device *device) {
  if (!device->failed)
    device_check(device, clFinish(device->queue), "finish a kernel");
  device->is_busy = false;
}
