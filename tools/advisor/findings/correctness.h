/* Findings that no transfer can put right. */
#ifndef ACCCLUSTER_ADVISOR_CORRECTNESS_H
#define ACCCLUSTER_ADVISOR_CORRECTNESS_H

#include "findings/finding.h"

/* Adds reads of what nobody wrote, and parallel loops whose iterations conflict. */
void advise_correctness(struct report *report);

#endif
