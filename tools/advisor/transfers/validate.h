/* Holds a plan against the recordings: what it would cost, and which values would arrive. */
#ifndef ACCCLUSTER_ADVISOR_VALIDATE_H
#define ACCCLUSTER_ADVISOR_VALIDATE_H

#include "transfers/family.h"

/* A recorded use that shows where the entry's subscripts lie in the array, or null. */
const struct use *entry_geometry(const struct family *family, const struct entry *entry,
                                 const struct array *array);
const struct visit *entry_visit(const struct entry *entry, const struct array *array);

/* Returns false if the subarray was not the same each time. */
bool subarray_bytes(const struct family *family, const struct entry *entry,
                    const struct subarray *subarray, const struct array *array, struct ranges *set);

/* Whether the entry named the whole of each allocation. */
bool entry_names_all(const struct family *family, const struct entry *entry);

/* Whether it holds the pointers to rows, which the runtime sets on the device whatever the clause.
 */
bool array_is_row_table(const struct family *family, const struct array *array);

/* These return false if some size is not known. */
bool entry_cost(const struct family *family, const struct entry *entry, enum side to,
                struct cost *sum);
bool family_cost(const struct family *family, struct cost *cost);

/* The flow's elements that its reader would not get. The caller frees them. */
struct ranges flow_losses(const struct family *family, const struct array *array,
                          const struct flow *flow);

/* Adds to `lost` what arrives under the plan `before`, and not under the family's. */
void array_losses(const struct family *family, plan before, const struct array *array,
                  struct ranges *lost);

/* Keeps the family's plan if it loses nothing, and credits the saving to the entry with that index.
 * It must also be cheaper, if so asked. Otherwise goes back to `before`. */
bool family_accept(struct family *family, plan before, size_t index, bool must_save);

#endif
