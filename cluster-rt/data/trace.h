/* ACCCLUSTER_TRACE: a timeline of all ranks, in the Trace Event format. */
#ifndef ACCCLUSTER_DATA_TRACE_H
#define ACCCLUSTER_DATA_TRACE_H

#include "data/runtime.h"

/* Call these after stats_fetch. They block. */
void trace_print(struct runtime *runtime, FILE *out);
/* Returns false, with errno set, if the file cannot be written. */
bool trace_write(struct runtime *runtime, const char *path);

#endif
