/* One rank's bytes of one array: those in its window are on the device, and any others wait in
 * host memory. Calls that copy block until they are done, unless they say otherwise. */
#ifndef ACCCLUSTER_DEVICE_STORE_H
#define ACCCLUSTER_DEVICE_STORE_H

#include "device/copier.h"

struct store {
  int64_t handle; /* as in landlord.h */
  int64_t size;
  char *description; /* such as "'u[0:4096]'" */
  struct window window;
  cl_mem buffer; /* under a landlord it may be null, and then the window's bytes wait too */
  char *waiting; /* as long as the array, but only its touched pages exist; null until needed */
  struct range written; /* covers what was put there */
};

/* The store is {0} before the first, and after the second. */
void store_open(struct device *device, struct store *store, int64_t handle, int64_t size,
                const char *description);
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

/* Under a landlord: waits for room, and gives each store its buffer. They keep them until the next
 * call that may spill. A store may be null, or listed twice. Returns whether the device is sound.
 */
bool stores_admit(struct device *device, struct store *const *stores, int64_t count);

/* Moves its bytes to host memory, and gives up its buffer if it has one. */
void store_spill(struct device *device, struct store *store);

#endif
