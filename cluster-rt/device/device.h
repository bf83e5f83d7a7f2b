/* One OpenCL device and its in-order queues. Private to device/. */
#ifndef ACCCLUSTER_DEVICE_DEVICE_H
#define ACCCLUSTER_DEVICE_DEVICE_H

#include "device/geometry.h"
#include "device/landlord.h"
#include "device/spares.h"
#include "support/settings.h"

enum direction { TO_DEVICE, FROM_DEVICE, DIRECTIONS };

/* After a failure nothing more is asked of the device, but its executor goes on exchanging
 * messages, so that no rank waits for ever and the job ends in order, with one message. */
struct device {
  cl_device_id id;
  cl_context context;
  cl_command_queue queue;
  /* On a GPU, whose copies run beside its kernels. Otherwise both are `queue`. */
  cl_command_queue copy_queues[DIRECTIONS];
  struct conveyor *conveyor; /* null until it is needed */
  struct processor processor;
  struct journal journal;
  struct spares spares;
  const struct landlord *landlord; /* null unless the device is shared */
  char *cache;                     /* its folder, or null */
  char *identity;                  /* its name and driver, for the cache's keys */
  bool rounds_correctly;           /* single-precision division and square root can */
  bool has_built;
  bool is_busy; /* false only if `queue` is known to be empty */
  bool failed;
  const char *place; /* "file:line" of the directive or kernel at work */
  char failure[FAILURE_TEXT_BYTES];
};

struct device_choice {
  enum device_type type;
  int64_t number; /* negative: by node_rank */
  int node_rank;
  enum schedule_style style;
  bool keeps_tactics;
};

/* Opens nothing, and leaves the name empty if there is no such device. */
void device_describe(struct device_choice choice, struct device_report *report);

void device_open(struct device *device, struct device_choice choice, struct device_report *report);
void device_finish(struct device *device);

/* An event for the end of all that is on the main queue, which the caller releases. Null if that
 * has passed, or the device has failed. */
cl_event device_mark(struct device *device);

/* Makes later work on the main queue wait for the event, unless that is null. */
void device_await(struct device *device, cl_event event);

/* Records "place: error: ..." unless the device has failed already. */
__attribute__((format(printf, 2, 3))) void device_fail(struct device *device, const char *format,
                                                       ...);

/* Returns whether the device is still sound. `action` completes "OpenCL could not". */
bool device_check(struct device *device, cl_int status, const char *action);

#endif
