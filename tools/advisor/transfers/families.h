/* Sorts a program's arrays into families. */
#ifndef ACCCLUSTER_ADVISOR_FAMILIES_H
#define ACCCLUSTER_ADVISOR_FAMILIES_H

#include "transfers/family.h"

typedef LIST(struct family) families;

families families_find(const struct model *model);

/* Its first step and its last. */
plan entries_find(const struct model *model);
void family_judge(struct family *family);

#endif
