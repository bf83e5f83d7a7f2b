/* Has the driver compile a source. */
#ifndef ACCCLUSTER_DEVICE_BUILDER_H
#define ACCCLUSTER_DEVICE_BUILDER_H

#include "device/device.h"

/* Its acc_main, or null if the device has failed. With `is_kept`, the binary is cached. Blocks. */
cl_kernel builder_build(struct device *device, const char *source, const char *options,
                        bool is_kept);

#endif
