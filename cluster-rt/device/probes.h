/* Short measurements of a device and of a link. Each blocks. All but the kernel's take the best of
 * a few trials, since what else the machine is doing only ever adds to a time. */
#ifndef ACCCLUSTER_DEVICE_PROBES_H
#define ACCCLUSTER_DEVICE_PROBES_H

#include "device/device.h"
#include "device/executor.h"

/* It builds no kernel, so it takes milliseconds. */
struct device_costs probe_device(struct device *device);

/* Runs a second, of a kernel that mixes arithmetic and memory accesses. */
double probe_kernel(struct device *device);

/* The peer makes the same call, and one of the two goes first. */
struct link_costs probe_link(parcel_exchange *carry, int peer, bool goes_first);

#endif
