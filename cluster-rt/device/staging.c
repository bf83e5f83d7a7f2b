#include "device/staging.h"

#include "support/integers.h"
#include "support/memory.h"

#include <stdlib.h>

/* Pinning is slow and takes memory from the whole machine. Halos recur and repay that; a large
 * redistribution does not. */
enum { LEAST_PINNED_BYTES = 256 << 10, MOST_PINNED_BYTES = 128 << 20 };

void staging_wait(struct device *device, struct staging *staging) {
  cl_event *last = &staging->copies.last;
  if (!*last)
    return;
  device_check(device, clWaitForEvents(1, last), "copy an array");
  clReleaseEvent(*last);
  *last = NULL;
}

static void release(struct device *device, struct staging *staging) {
  staging_wait(device, staging);
  if (staging->pinned) {
    clEnqueueUnmapMemObject(device->copy_queues[TO_DEVICE], staging->pinned, staging->bytes, 0,
                            NULL, NULL);
    clReleaseMemObject(staging->pinned);
  } else {
    free(staging->bytes);
  }
  *staging = (struct staging){0};
}

/* Leaves it empty if the driver declines. */
static void pin(struct device *device, struct staging *staging, int64_t bytes) {
  cl_mem buffer =
      clCreateBuffer(device->context, CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR, bytes, NULL, NULL);
  if (!buffer)
    return;
  char *mapped = clEnqueueMapBuffer(device->copy_queues[TO_DEVICE], buffer, CL_TRUE,
                                    CL_MAP_READ | CL_MAP_WRITE, 0, bytes, 0, NULL, NULL, NULL);
  if (mapped)
    *staging = (struct staging){mapped, bytes, buffer, {NULL}};
  else
    clReleaseMemObject(buffer);
}

void staging_reserve(struct device *device, struct staging *staging, int64_t bytes) {
  staging_wait(device, staging);
  if (bytes <= staging->capacity)
    return;
  int64_t roomy = larger(LEAST_PINNED_BYTES, smaller(2 * staging->capacity, MOST_PINNED_BYTES));
  release(device, staging);
  if (bytes <= MOST_PINNED_BYTES && !device->failed)
    pin(device, staging, larger(bytes, roomy));
  if (!staging->bytes)
    *staging = (struct staging){.bytes = allocate_raw(bytes), .capacity = bytes};
}

void staging_trim(struct device *device, struct staging *staging) {
  if (staging->capacity > MOST_PINNED_BYTES)
    release(device, staging);
}
