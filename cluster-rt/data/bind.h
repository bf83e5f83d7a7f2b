/* Finds the mapping behind each array argument of a launch. */
#ifndef ACCCLUSTER_DATA_BIND_H
#define ACCCLUSTER_DATA_BIND_H

#include "data/runtime.h"

enum { MAX_SLOTS = ACC_MAX_WORDS / ACC_WORDS_PER_ARRAY };

struct slot {
  struct mapping *mapping;
  bool implicit; /* mapped for this launch alone */
  bool written;
  int arguments;
};

struct bound_arrays {
  struct binding bindings[MAX_SLOTS]; /* one an argument */
  int slot_count;
  struct slot slots[MAX_SLOTS];
  bool overlap; /* a written mapping is behind more than one argument */
};

/* Copies in whole variables that are absent. Ends the job if other data is absent, or if the
 * kernel is sure to go outside a mapping. */
void bind_arrays(struct runtime *runtime, const struct acc_kernel *kernel,
                 const struct acc_array_argument *arguments, const struct reach *reaches,
                 struct bound_arrays *bound);

/* Ends the implicit mappings, copying back those that were written. */
void unbind_arrays(struct runtime *runtime, const struct bound_arrays *bound);

#endif
