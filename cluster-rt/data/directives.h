/* What the data clauses do. */
#ifndef ACCCLUSTER_DATA_DIRECTIVES_H
#define ACCCLUSTER_DATA_DIRECTIVES_H

#include "data/sections.h"

/* Which reference count a directive uses: a region's, or that of enter data and exit data. */
enum lifetime { STRUCTURED, DYNAMIC };

/* Makes the sections present, counts them, copies them in and attaches their pointers. It notes in
 * each what it did. */
void sections_enter(struct runtime *runtime, const struct acc_site *site, struct sections *sections,
                    enum lifetime lifetime, int64_t flags);

/* Undoes what is noted in each, and copies out and frees what is then no longer counted. */
void sections_exit(struct runtime *runtime, const struct sections *sections, enum lifetime lifetime,
                   bool finalize);

void directive_enter(struct runtime *runtime, const struct acc_directive *directive,
                     enum lifetime lifetime);
void directive_exit_data(struct runtime *runtime, const struct acc_directive *directive);
void directive_update(struct runtime *runtime, const struct acc_directive *directive);

#endif
