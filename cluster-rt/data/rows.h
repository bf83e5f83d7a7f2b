/* Works out where an array of pointers leads, for a kernel that follows them. */
#ifndef ACCCLUSTER_DATA_ROWS_H
#define ACCCLUSTER_DATA_ROWS_H

#include "data/block.h"

/* For the pointers in part of a block. It is free unless they, or their targets' mappings, have
 * changed. Returns null if it had to move the targets into one block: then any block may have gone,
 * and the caller must start again. */
const struct row_set *rows_find(struct runtime *runtime, const struct acc_site *site,
                                const char *name, struct block *block, struct range pointers);

#endif
