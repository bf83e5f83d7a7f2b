/* Structured data regions, and the declare directives that last as long as the program. A region's
 * end undoes what its beginning did, whatever has become of the program's pointers since. */
#ifndef ACCCLUSTER_DATA_REGIONS_H
#define ACCCLUSTER_DATA_REGIONS_H

#include "data/runtime.h"

void region_begin(struct runtime *runtime, const struct acc_directive *directive);

/* Does nothing for a directive that began no region. */
void region_end(struct runtime *runtime, const struct acc_directive *directive);

/* Call it before a dynamic count falls: open regions then count all that they name. */
void regions_hold_rows(struct runtime *runtime);

/* Copies the directive, which takes effect when the devices are first used. */
void regions_declare(struct runtime *runtime, const struct acc_directive *directive);
void regions_apply_declarations(struct runtime *runtime);

/* All data has been dropped: open regions hold nothing, and declarations are to be made again. */
void regions_reset(struct runtime *runtime);

#endif
