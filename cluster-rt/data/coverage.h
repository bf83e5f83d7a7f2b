/* One argument of a kernel may reach several mappings: adjacent rows, or members of a structure or
 * sections of an array that have a clause each. */
#ifndef ACCCLUSTER_DATA_COVERAGE_H
#define ACCCLUSTER_DATA_COVERAGE_H

#include "data/lookup.h"

struct coverage {
  struct range host;  /* from the first of them to the last */
  struct range alone; /* the first that was found, with the rows that continue it */
  bool has_gaps;
  bool is_joined; /* its mappings lie in one block as they do on the host */
};

/* `mapping` is the one that lookup_mapping gave. */
struct coverage coverage_of(const struct table *table, const struct query *query,
                            const struct mapping *mapping);

#endif
