/* One rank's bytes of one array: those in its window are on the device, and any others wait in
 * host memory. Calls that copy block until they are done, unless they say otherwise. */
#ifndef ACCCLUSTER_DEVICE_STORE_H
#define ACCCLUSTER_DEVICE_STORE_H

#include "device/copier.h"

struct store {
  int64_t size;
  char *description; /* such as "'u[0:4096]'" */
  struct window window;
  cl_mem buffer;
  char *waiting; /* as long as the array, but only its touched pages exist; null until needed */
};

struct store store_new(int64_t size, const char *description);
void store_free(struct device *device, struct store *store);

/* Copies the set's bytes from or to `packed`, where they follow each other. */
void store_copy(struct device *device, struct store *store, enum direction direction,
                const struct ranges *set, char *packed);

/* Likewise, and unless `bypass` is null, it need not wait for the kernels. */
void store_copy_beside(struct device *device, const struct bypass *bypass, struct store *store,
                       enum direction direction, const struct ranges *set, char *packed);

/* As store_copy, but `packed` is in use until the chain's last copy is done. */
void store_copy_later(struct device *device, struct chain *chain, struct store *store,
                      enum direction direction, const struct ranges *set, char *packed);

/* Changes the window, keeping the bytes in move.held. The old buffer goes before the new one
 * comes, so the device never holds the array twice. */
void store_move(struct device *device, struct store *store, struct move move);

#endif
