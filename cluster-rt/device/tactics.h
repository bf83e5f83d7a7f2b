/* Chooses how a version of a kernel uses the device, from the compiler's advice and a launch's
 * size, and lists the alternatives that are worth timing. */
#ifndef ACCCLUSTER_DEVICE_TACTICS_H
#define ACCCLUSTER_DEVICE_TACTICS_H

#include "device/geometry.h"

struct tactic tactic_choose(const struct acc_specialties *specialties,
                            const struct workload *workload, const struct processor *processor);

/* What is left of a tactic for a workload that it was not chosen for. */
struct tactic tactic_adapt(struct tactic tactic, const struct workload *workload,
                           const struct processor *processor);

/* As ACC_SHARED_WORDS; 0 for none. */
int64_t tactic_shared_words(const struct tactic *tactic, const struct acc_specialties *specialties);

/* The changes before TACTIC_FIRST_BUILT need no build of their own. */
enum { TACTIC_FIRST_BUILT = 4, TACTIC_CHANGES = 9 };

/* Makes change number `change`, or returns false if that is impossible or changes nothing. */
bool tactic_change(struct tactic *tactic, int change, const struct acc_specialties *specialties,
                   const struct processor *processor);

#endif
