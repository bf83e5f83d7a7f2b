/* Copies many pieces between a buffer and host memory. Evenly spaced pieces of one length become
 * one rectangular copy, so a column costs one call and not one a row. */
#ifndef ACCCLUSTER_DEVICE_COPIER_H
#define ACCCLUSTER_DEVICE_COPIER_H

#include "device/device.h"

/* Copies on the copy queues, each of which waits for `last` and then replaces it. Events order them
 * because a marker on those queues would need the GPU's processors, which another rank may have. */
struct chain {
  cl_event last;
};

/* Lets a copy run beside the kernels on the main queue. It waits for `after`, unless that is null.
 */
struct bypass {
  cl_event after;
};

/* Set the first five fields and zero the rest. */
struct copier {
  struct device *device;
  struct chain *chain;         /* null for the device's main queue */
  const struct bypass *bypass; /* may be null, and is if there is a chain */
  cl_mem buffer;
  enum direction direction;
  bool enqueued;
  /* The pieces that wait to be enqueued. */
  int64_t offset, width, rows, buffer_pitch, host_pitch;
  char *host;
};

/* Pieces come in ascending order. Their host memory is in use until copier_finish, which blocks. */
void copier_add(struct copier *copier, int64_t offset, char *host, int64_t bytes);
void copier_finish(struct copier *copier);

/* Ends the copier without waiting: the memory is in use until the queue has got this far. */
void copier_flush(struct copier *copier);

#endif
