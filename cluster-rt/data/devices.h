/* The current device. To the program, all ranks together are device 0 of every type but the host.
 * A program that runs on every rank sees its machine's devices instead, and uses one. */
#ifndef ACCCLUSTER_DATA_DEVICES_H
#define ACCCLUSTER_DATA_DEVICES_H

#include "data/runtime.h"

/* Rank 0's device, whether it is open or not; its name is empty if there is none. */
const struct device_report *devices_describe(struct runtime *runtime);

/* The memory of all ranks, and what the program's data leaves of it. These open the devices. */
int64_t devices_bytes(struct runtime *runtime, const struct acc_site *site);
int64_t devices_free_bytes(struct runtime *runtime, const struct acc_site *site);

/* Makes the host current, or the devices. Until they are open, one of `type` is preferred. */
void devices_select(struct runtime *runtime, enum device_type type);

/* Ends the job unless `number` is 0, or negative for the default, or the program runs on every
 * rank. */
void devices_check_number(struct runtime *runtime, const struct acc_site *site, int64_t number);

/* Does what an init, shutdown or set directive does. `type` is null for the current one. */
void devices_control(struct runtime *runtime, const struct acc_site *site, enum acc_control control,
                     const enum device_type *type, int64_t number);

#endif
