/* Device pointers. Each is an address that the host cannot use, and is in the present table like a
 * host address, so a kernel takes either. */
#ifndef ACCCLUSTER_DATA_HANDLES_H
#define ACCCLUSTER_DATA_HANDLES_H

#include "data/runtime.h"

/* The device address for a host address, or the reverse; 0 if it has none. A subarray's index 0 has
 * one even if it is outside the subarray. */
int64_t handle_for(struct runtime *runtime, const struct acc_site *site, int64_t host);
int64_t handle_host(const struct runtime *runtime, int64_t device);

/* As acc_malloc, acc_free, acc_map_data and acc_unmap_data. */
int64_t handle_allocate(struct runtime *runtime, const struct acc_site *site, int64_t bytes);
void handle_free(struct runtime *runtime, const struct acc_site *site, int64_t device);
void handle_map(struct runtime *runtime, const struct acc_site *site, struct range host,
                int64_t device);
void handle_unmap(struct runtime *runtime, const struct acc_site *site, int64_t host);

/* Ends the job unless the addresses are all in one device allocation. */
const struct mapping *handle_require(struct runtime *runtime, const struct acc_site *site,
                                     struct range device);

#endif
