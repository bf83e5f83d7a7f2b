/* The buffers of a launch that belong to no array of the program: scratch, the work-items' parts of
 * array reductions, and the log of what it prints. */
#ifndef ACCCLUSTER_DEVICE_PARTS_H
#define ACCCLUSTER_DEVICE_PARTS_H

#include "device/program.h"

/* It is kept for the next launch. {0} to begin with. */
struct part_buffer {
  cl_mem buffer;
  int64_t capacity;
};

/* The distance between two work-items' parts. */
int64_t part_stride(int64_t bytes);

/* In these, `sizes` has each array's bytes, as in COMMAND_RUN. */

/* How many work-items keep the parts modest; 0 for any number. */
int64_t parts_most_items(const struct program *program, const int64_t *sizes);

/* Readies buffers[n] for the kernel's nth such array. Returns whether the device is sound. */
bool parts_prepare(struct device *device, const struct program *program, const int64_t *sizes,
                   int64_t items, struct part_buffer *buffers);

/* Fills in the end of COMMAND_RUN's reply, and blocks. */
void parts_collect(struct device *device, const struct program *program, const int64_t *sizes,
                   int64_t items, const struct part_buffer *buffers, uint64_t *reply);

#endif
