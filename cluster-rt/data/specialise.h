/* Decides which of a kernel's sizes are built into it. The first heavy launch builds in all of
 * them, which costs no extra build. A launch that differs gets a version with only those that have
 * stayed the same, and the last version has none. */
#ifndef ACCCLUSTER_DATA_SPECIALISE_H
#define ACCCLUSTER_DATA_SPECIALISE_H

#include "device/command.h"

/* {0} to begin with. */
struct versions {
  uint64_t values[ACC_MAX_SIZES]; /* of the first launch, which all versions agree with */
  uint64_t sizes[MOST_VERSIONS];  /* each is a part of the one before */
  int count;
};

/* `sizes` is as in acc_specialties. */
struct version versions_choose(struct versions *versions, uint64_t sizes, const uint64_t *scalars);

#endif
