/* An instrumented program's device is memory of its own process. */
#ifndef ACCCLUSTER_INSTRUMENT_EXECUTOR_H
#define ACCCLUSTER_INSTRUMENT_EXECUTOR_H

#include "data/block.h"

/* The block's bytes, aligned as the host's are. They stay there until the block is destroyed, and
 * are followed by a spare word. */
char *executor_memory(const struct block *block);

#endif
