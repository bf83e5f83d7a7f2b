/* Finds the block behind each array of a launch. */
#ifndef ACCCLUSTER_DATA_BIND_H
#define ACCCLUSTER_DATA_BIND_H

#include "data/block.h"
#include "data/results.h"

struct slot {
  struct block *block;
  struct range written;  /* covers what the launch may write */
  bool follows_pointers; /* so it changes none of those in this block */
};

struct bound_arrays {
  struct binding bindings[MAX_SLOTS]; /* one an array */
  int64_t sizes[MAX_SLOTS];           /* likewise, as in COMMAND_RUN */
  uint64_t scalars[ACC_MAX_WORDS];    /* the program's, and the scales of rows */
  int slot_count;
  struct slot slots[MAX_SLOTS];
  bool overlap; /* a written array may overlap another */
  int implicit_count;
  struct mapping *implicit[MAX_SLOTS]; /* mapped for this launch alone */
};

/* Copies in what is absent and may be copied implicitly. Ends the job if other data is absent, or
 * if the kernel is sure to go outside a mapping. */
void bind_arrays(struct runtime *runtime, struct kernel_record *record,
                 const struct acc_bounds *bounds, const struct arguments *arguments,
                 struct bound_arrays *bound);

/* Call it once the launch has been sent. It ends the implicit mappings, copying back those that
 * were written. */
void unbind_arrays(struct runtime *runtime, const struct bound_arrays *bound);

#endif
