/* The life of a mapping. */
#ifndef ACCCLUSTER_DATA_MAPPING_H
#define ACCCLUSTER_DATA_MAPPING_H

#include "data/block.h"

/* Maps `host` to the bytes from `offset` in a block, to which it takes a reference. It is of
 * MAPPING_CLAUSE, and its reference counts are zero. */
struct mapping *mapping_create_in(struct runtime *runtime, const struct acc_site *site,
                                  const char *description, struct range host, struct block *block,
                                  int64_t offset);

/* The same in a new block. `host` covers the subarray of the clause, which has no indirect
 * dimension. */
struct mapping *mapping_create(struct runtime *runtime, const struct acc_site *site,
                               const struct acc_clause *clause, struct range host);

struct alias mapping_alias(int64_t base, const char *name);
/* Its place among the mapping's, or RECENT_ALIASES. */
int mapping_find_alias(const struct mapping *mapping, struct alias alias);
void mapping_add_alias(struct mapping *mapping, struct alias alias);

/* Its device addresses end with it. */
void mapping_destroy(struct runtime *runtime, struct mapping *mapping);

/* Reports that the thing described is only partly in `mapping`, and ends the job. */
_Noreturn void mapping_fail_partly(struct runtime *runtime, const struct acc_site *site,
                                   const char *description, const struct mapping *mapping,
                                   const char *remedy);

#endif
