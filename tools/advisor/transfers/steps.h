/* The ways to improve a family's plan. Each returns whether it changed it. One that is `careful`
 * makes only changes that --fix may apply; otherwise a change comes with the reason against it. */
#ifndef ACCCLUSTER_ADVISOR_STEPS_H
#define ACCCLUSTER_ADVISOR_STEPS_H

#include "transfers/proof.h"

/* Adds the transfers that stale reads lack, and reports those reads that it cannot serve. */
void supply_missing(struct family *family, struct report *report);

/* For an array that is in no family. */
void report_stale_reads(struct report *report, const struct array *array);

bool hoist_region(struct family *family, bool careful);
bool batch_updates(struct family *family, bool careful);
bool move_updates(struct family *family); /* always careful */
bool narrow_proved(struct family *family, bool careful);
bool narrow_observed(struct family *family, bool careful);

/* Notes each update that the steps left as it was, though little of it was needed. */
void report_waste(const struct family *family, struct report *report);

/* Always careful, and the last: the other steps know nothing of views. */
bool narrow_through_views(struct family *family);
const char *view_declaration(const struct entry *entry);

/* What narrow_proved does to one direction of one entry. */
bool narrow_transfer(struct family *family, size_t index, enum side to);

/* Adds an update of what an access reaches beside a statement that holds it, with the geometry of
 * the entry `pattern`. Returns null if there can be none. */
struct entry *update_beside(struct family *family, const struct access *access, size_t pattern,
                            enum side to, bool is_after);

#endif
