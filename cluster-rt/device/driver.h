/* What goes wrong in an OpenCL driver without an error code. PoCL builds through files in a cache
 * of its own, and crashes or exits if those are damaged or cannot be written. */
#ifndef ACCCLUSTER_DEVICE_DRIVER_H
#define ACCCLUSTER_DEVICE_DRIVER_H

#include <stdbool.h>

struct device;

/* Call it for the process's one device, as that is opened, and restore the signal handlers after.
 */
void driver_watch(struct device *device);

/* Fails the device, and returns false, if its driver has nowhere to build. */
bool driver_can_build(struct device *device);

/* What to add to the message about a failed build. It may be empty, and lasts for ever. */
const char *driver_remedy(void);

/* Prints an error for a crash on one of the driver's threads. For a signal handler. */
void driver_explain_crash(int number);

#endif
