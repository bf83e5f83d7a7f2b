/* The buffers of a launch that belong to no array of the program: scratch, the work-items' parts of
 * array reductions, and the log of what it prints. */
#ifndef ACCCLUSTER_DEVICE_PARTS_H
#define ACCCLUSTER_DEVICE_PARTS_H

#include "device/program.h"
#include "device/store.h"

/* The distance between two work-items' parts. */
int64_t part_stride(int64_t bytes);

/* In these, `sizes` has each array's bytes, as in COMMAND_RUN, and parts[n] is for the
 * kernel's nth such array. The stores are {0} to begin with, and are kept for the next launch. */

/* How many work-items keep the parts modest, and well within `room` bytes; 0 for any number. */
int64_t parts_most_items(const struct program *program, const int64_t *sizes, int64_t room);

/* The second needs their buffers. Both return whether the device is sound. */
bool parts_reserve(struct device *device, const struct program *program, const int64_t *sizes,
                   int64_t items, struct store *parts);
bool parts_start_log(struct device *device, const struct program *program, const int64_t *sizes,
                     const struct store *parts);

/* Fills in the end of COMMAND_RUN's reply, and blocks. Returns the addresses in it that the log
 * left unused. */
struct range parts_collect(struct device *device, const struct program *program,
                           const int64_t *sizes, int64_t items, struct store *parts,
                           uint64_t *reply);

#endif
