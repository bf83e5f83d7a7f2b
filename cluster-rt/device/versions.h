/* The tactic for each launch of a kernel's version: chosen at its first, tuned at later ones of the
 * same size, and remembered in the cache. */
#ifndef ACCCLUSTER_DEVICE_VERSIONS_H
#define ACCCLUSTER_DEVICE_VERSIONS_H

#include "device/program.h"

/* The launch is a whole share if `may_tune`. If it returns true, time it for version_record. */
bool version_tactic(const struct device *device, struct program *program, struct version version,
                    const struct workload *workload, bool may_tune, struct tactic *tactic);

/* As tuner_record. */
void version_record(const struct device *device, struct program *program, struct version version,
                    int64_t time, int64_t total);

#endif
