/* Data that a launch needs and no clause has made present. */
#ifndef ACCCLUSTER_DATA_IMPLICIT_H
#define ACCCLUSTER_DATA_IMPLICIT_H

#include "data/lookup.h"

/* Copies in each whole variable that is absent, and what the launch touches through a pointer to
 * absent data, if that is known. Writes the new mappings, and returns how many they are. */
int implicit_copy_in(struct runtime *runtime, const struct query *queries, int64_t count,
                     struct mapping **mappings);

void implicit_copy_out(struct runtime *runtime, struct mapping *mapping);

#endif
