/* The passing of points. */
#ifndef ACCCLUSTER_INSTRUMENT_POINTS_H
#define ACCCLUSTER_INSTRUMENT_POINTS_H

#include "sites.h"

/* The statement that this thread began last, unless it has ended one since. */
struct statement *points_statement(void);

/* Counts an execution. Its effects on elements follow, and then points_pass. */
void points_reach(struct site *point);
void points_pass(const struct site *point);

#endif
