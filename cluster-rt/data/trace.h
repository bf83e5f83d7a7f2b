/* ACCCLUSTER_TRACE: a timeline of all ranks, in the Trace Event format. */
#ifndef ACCCLUSTER_DATA_TRACE_H
#define ACCCLUSTER_DATA_TRACE_H

#include "data/runtime.h"

/* Call it after stats_fetch. It blocks, and returns false with errno set if it cannot write. */
bool trace_write(struct runtime *runtime, const char *path);

#endif
