/* What --diff and --fix do with the edits of the findings that are not withheld. Both end the
 * process with a message, and change nothing, if a source is not as it was recorded. */
#ifndef ACCCLUSTER_ADVISOR_PATCH_H
#define ACCCLUSTER_ADVISOR_PATCH_H

#include "findings/finding.h"

#include <stdio.h>

/* Withholds each finding whose edits overlap those of an earlier one. */
void patch_resolve(struct report *report);

void patch_print(FILE *out, const struct report *report);

/* Says on standard error what it changed. */
void patch_apply(const struct report *report);

#endif
