/* Advice on transfers between the host and the device. */
#ifndef ACCCLUSTER_ADVISOR_TRANSFERS_H
#define ACCCLUSTER_ADVISOR_TRANSFERS_H

#include "findings/finding.h"

/* Adds findings on wasted and missing transfers with their edits, the pictures and the totals. */
void advise_transfers(struct report *report);

#endif
