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
};

/* As a binding, before the blocks have slots. */
struct place {
  struct block *block; /* null if the launch cannot touch it */
  int64_t offset;
  struct range extent;
  bool blind;
  bool has_gaps; /* some of the extent is in no mapping */
};

struct mapping *lookup_mapping(const struct table *table, const struct query *query); /* or null */

/* Ends the job if the data is absent, or if the kernel is sure to go outside it. Returns false if
 * it has moved blocks instead, which spoils all places. */
bool lookup_place(struct runtime *runtime, const struct query *query, struct place *place);

/* Ends the job unless the first and last of these bytes are present. */
void lookup_require(struct runtime *runtime, const struct query *query, struct range touched);

#endif
