/* Copies between the program's memory and the ranks. Every call blocks. */
#ifndef ACCCLUSTER_DATA_TRANSFER_H
#define ACCCLUSTER_DATA_TRANSFER_H

#include "data/runtime.h"
#include "support/box.h"

/* `host` is in addresses, and inside the mapping. Bytes that nobody has written on the device are
 * left as they are on the host. */
void transfer_to_device(struct runtime *runtime, struct mapping *mapping, const struct box *host);
void transfer_from_device(struct runtime *runtime, const struct mapping *mapping,
                          const struct box *host);

/* A scalar as device code sees it: the device's copy if it is present, otherwise the host's. These
 * are not copies of the program's data, so the statistics leave them out. */
uint64_t scalar_load(struct runtime *runtime, const struct acc_site *site, const char *name,
                     const void *host, int64_t bytes);
void scalar_store(struct runtime *runtime, void *host, int64_t bytes, uint64_t value);

#endif
