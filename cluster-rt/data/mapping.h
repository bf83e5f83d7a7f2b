/* The life of a mapping on the devices, and the device memory that it takes. */
#ifndef ACCCLUSTER_DATA_MAPPING_H
#define ACCCLUSTER_DATA_MAPPING_H

#include "data/runtime.h"

/* Maps `host`, which covers the clause's subarray. Its reference counts are zero, and its bytes
 * undefined. */
struct mapping *mapping_create(struct runtime *runtime, const struct acc_site *site,
                               const struct acc_clause *clause, struct range host);
void mapping_destroy(struct runtime *runtime, struct mapping *mapping);

/* Counts the memory of the change from the mapping's windows to those of `next`, and ends the job
 * if a device has too little. Drivers may hand out memory that does not exist. */
void mapping_charge(struct runtime *runtime, const struct acc_site *site,
                    const struct mapping *mapping, const struct layout *next);

/* Reports that the thing described is only partly in `mapping`, and ends the job. */
_Noreturn void mapping_fail_partly(struct runtime *runtime, const struct acc_site *site,
                                   const char *description, const struct mapping *mapping,
                                   const char *remedy);

#endif
