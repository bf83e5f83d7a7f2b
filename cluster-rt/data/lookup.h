/* Finds the present data behind one pointer that a kernel uses. */
#ifndef ACCCLUSTER_DATA_LOOKUP_H
#define ACCCLUSTER_DATA_LOOKUP_H

#include "data/block.h"

/* How many mappings on each side of a pointer are searched for its own. */
enum { LOOKUP_NEIGHBOURS = 64 };

/* One array of a launch, with its reach in host addresses. */
struct query {
  const struct acc_site *site;
  const struct acc_array *array;
  int64_t pointer;
  struct range variable; /* empty for a pointer */
  struct range object;   /* the variable, or the structure that the pointer is to */
  struct range possible, certain;
  bool unguarded;
  int64_t number, sweep_count;
  const struct sweep *sweeps; /* the kernel's, of which those with that number are this array's */
};

#define FOR_EACH_SWEEP(sweep, query)                                                               \
  for (const struct sweep *(sweep) = (query)->sweeps;                                              \
       (sweep) < (query)->sweeps + (query)->sweep_count; (sweep)++)                                \
    if ((sweep)->array == (query)->number && !range_is_empty((sweep)->hull))

/* As a binding, before the blocks have slots. */
struct place {
  struct block *block; /* null if the launch cannot touch it */
  int64_t offset;
  struct range extent;
  bool blind;
};

/* The mapping that holds at least half of `reach`, or null. */
struct mapping *lookup_holder(const struct table *table, struct range reach);

struct mapping *lookup_mapping(const struct table *table, const struct query *query); /* or null */

/* Ends the job if the data is absent, or if the kernel is sure to go outside it. Returns false if
 * it has moved blocks instead, which spoils all places. */
bool lookup_place(struct runtime *runtime, const struct query *query, struct place *place);

#endif
