/* Whoever shares a device among executors. Under one, a store's buffer exists only from a launch
 * that needs it until the landlord wants the room back, which it does with executor_spill. */
#ifndef ACCCLUSTER_DEVICE_LANDLORD_H
#define ACCCLUSTER_DEVICE_LANDLORD_H

#include "acccluster/abi.h"

#include <stdbool.h>

enum { MAX_ARRAYS = ACC_MAX_WORDS / ACC_WORDS_PER_ARRAY };

/* A store's handle is its array's number plus this. Those below are the executor's own. */
enum { FIRST_ARRAY_HANDLE = MAX_ARRAYS };

/* One store of a launch's working set. */
struct claim {
  int64_t handle, bytes;
  bool is_resident;
  const char *description;
};

/* The first two may block, and spill any store meanwhile. They return null, or why they refuse,
 * which the caller frees. */
struct landlord {
  char *(*hold)(int64_t handle, int64_t size, const char *description); /* room in host memory */
  char *(*admit)(const struct claim *claims, int count); /* room on the device, for all at once */
  void (*vacate)(int64_t handle);                        /* its buffer has gone */
  void (*forget)(int64_t handle);                        /* the store has, after its buffer */
  int64_t budget;                                        /* the most that a launch can get */
};

#endif
