/* ACCCLUSTER_TRACE: a timeline of all ranks, in the Trace Event format. */
#ifndef ACCCLUSTER_DATA_TRACE_H
#define ACCCLUSTER_DATA_TRACE_H

#include "data/runtime.h"

/* Call it after stats_fetch. It blocks. */
void trace_print(struct runtime *runtime, FILE *out);

#endif
