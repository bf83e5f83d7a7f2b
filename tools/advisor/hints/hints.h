/* Advice on {partition} and in_pattern, priced by planning the recorded launches for some ranks. */
#ifndef ACCCLUSTER_ADVISOR_HINTS_H
#define ACCCLUSTER_ADVISOR_HINTS_H

#include "findings/finding.h"

/* Adds findings, and fills in the report's forecast. */
void advise_hints(struct report *report, int64_t ranks);

#endif
