/* The data directives. */
#ifndef ACCCLUSTER_DATA_DIRECTIVES_H
#define ACCCLUSTER_DATA_DIRECTIVES_H

#include "data/runtime.h"

/* Which reference count a directive uses: a region's, or that of enter data and exit data. */
enum lifetime { STRUCTURED, DYNAMIC };

void directive_enter(struct runtime *runtime, const struct acc_directive *directive,
                     enum lifetime lifetime);
void directive_exit(struct runtime *runtime, const struct acc_directive *directive,
                    enum lifetime lifetime);
void directive_update(struct runtime *runtime, const struct acc_directive *directive);

#endif
