/* The two halves of a database. Each reads the recorder's state and changes none of it. */
#ifndef ACCCLUSTER_INSTRUMENT_SAVE_H
#define ACCCLUSTER_INSTRUMENT_SAVE_H

#include "rows.h"
#include "sites.h"

/* Files, units, sites, and the integers at each point. */
void save_program(struct inserter *inserter);

/* Arrays, and all that refers to one. */
void save_arrays(struct inserter *inserter);

/* `values` may be null, and `array` 0. */
void save_bindings(struct inserter *inserter, const struct site *point, int64_t array,
                   const struct tally *values);

#endif
