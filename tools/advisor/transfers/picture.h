/* What the recordings moved, and what of it was needed. */
#ifndef ACCCLUSTER_ADVISOR_PICTURE_H
#define ACCCLUSTER_ADVISOR_PICTURE_H

#include "findings/finding.h"

/* Also sets the report's totals. */
void add_pictures(struct report *report);

#endif
