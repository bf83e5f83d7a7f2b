/* Makes mappings for a directive's sections that are absent. */
#ifndef ACCCLUSTER_DATA_ALLOCATE_H
#define ACCCLUSTER_DATA_ALLOCATE_H

#include "data/sections.h"

/* Whether the clause, as the user wrote it, makes its data present. */
bool clause_allocates(const struct acc_clause *clause);

/* Maps `absent`, which is one of `sections`, with those that belong in the same block: the other
 * clauses' that overlap it, or the rest of its clause's rows. */
void allocate_section(struct runtime *runtime, const struct acc_site *site,
                      const struct sections *sections, const struct section *absent);

#endif
