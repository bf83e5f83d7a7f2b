/* The statistics that ACCCLUSTER_STATS asks for. */
#ifndef ACCCLUSTER_DATA_STATS_H
#define ACCCLUSTER_DATA_STATS_H

#include "data/runtime.h"

/* The time, and the bytes moved so far. */
struct costs stats_costs(const struct runtime *runtime);

/* Asks the ranks where their time went, and blocks. Call it once, before the next two. */
void stats_fetch(struct runtime *runtime);

void stats_print_table(const struct runtime *runtime, FILE *out);
void stats_print_json(struct runtime *runtime, FILE *out);

#endif
