/* The arrays that are mapped for one launch alone. Their uploads wait for that launch, which may
 * then move them chunk by chunk. Anything else that needs such an array delivers it first. */
#ifndef ACCCLUSTER_DATA_CARGO_H
#define ACCCLUSTER_DATA_CARGO_H

#include "data/block.h"

/* Takes on a new mapping that has its block to itself, if it is worth a pipeline; then the caller
 * does not upload it. The host's memory must stay as it is until the launch. */
bool cargo_take(struct runtime *runtime, const struct mapping *mapping, bool uploads,
                bool downloads);

/* Makes the block an ordinary one, by uploading it if that is due. */
void cargo_deliver(struct runtime *runtime, struct block *block);

#endif
