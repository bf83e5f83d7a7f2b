/* What may be done with the program's own memory. */
#ifndef ACCCLUSTER_SUPPORT_HOST_H
#define ACCCLUSTER_SUPPORT_HOST_H

#include "support/ranges.h"

static inline int64_t address_of(const void *pointer) { return (int64_t)(intptr_t)pointer; }
static inline void *pointer_to(int64_t address) { return (void *)(intptr_t)address; }

static inline struct range bytes_at(int64_t address, int64_t bytes) {
  return (struct range){address, address + bytes};
}

/* The pointer that is stored at `address`, aligned or not. */
int64_t host_pointer_at(int64_t address);

/* Where the executable and its libraries keep their constants. Valid until the next call. */
const struct ranges *host_constants(void);

/* Whether the process has memory at the address. */
bool host_has(int64_t address);

#endif
