/* Large copies between ordinary host memory and a GPU. They pass through a ring of pinned blocks:
 * the crew fills or empties one while the bus carries the others. */
#ifndef ACCCLUSTER_DEVICE_CONVEYOR_H
#define ACCCLUSTER_DEVICE_CONVEYOR_H

#include "device/device.h"

struct load {
  cl_mem buffer;
  int64_t offset;
  char *host;
  int64_t bytes;
  cl_event after; /* the copy waits for this, unless it is null, and for nothing else */
};

/* Both return when the host memory is free again. Later kernels wait for an upload. */
void conveyor_upload(struct device *device, struct load load);
void conveyor_download(struct device *device, struct load load);

#endif
