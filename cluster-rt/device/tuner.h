/* Improves a tactic during a program's own launches: each still runs once, but some are timed, with
 * one change at a time. Trials and their builds get a twentieth of the kernel's time, so a short
 * program has none. It reads no clock. */
#ifndef ACCCLUSTER_DEVICE_TUNER_H
#define ACCCLUSTER_DEVICE_TUNER_H

#include "device/tactics.h"

/* What outlasts the program. It has no padding. */
struct verdicts {
  struct tactic best;
  int64_t next_change; /* TACTIC_CHANGES once all have been tried */
};

/* Set `known` and zero the rest. Times are in nanoseconds. */
struct tuner {
  struct verdicts known;
  int64_t launches, spent;
  int64_t best_time; /* 0 until it has been measured */
  struct tactic trial;
  int64_t samples, trial_time;
};

/* Writes the tactic for the next launch. If it returns true, time that launch for tuner_record. */
bool tuner_next(struct tuner *tuner, const struct acc_specialties *specialties,
                const struct processor *processor, struct tactic *tactic);

/* `total` includes any build. Returns whether `known` has changed. */
bool tuner_record(struct tuner *tuner, int64_t time, int64_t total);

#endif
