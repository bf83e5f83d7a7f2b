#include "device/tuner.h"

#include "support/clock.h"
#include "support/integers.h"

enum {
  UNTIMED_LAUNCHES = 8,
  SAMPLES = 3, /* of which the least counts */
  BUDGET_FRACTION = 20,
  LIKELY_BUILD_TIME = 500 * MILLISECOND,
  SHORTEST_TUNED = 50 * MICROSECOND, /* below this, waiting for a launch hides the differences */
  LEAST_GAIN_PERCENT = 2,
};

static bool can_afford(const struct tuner *tuner) {
  int64_t cost =
      tuner->known.next_change < TACTIC_FIRST_BUILT ? tuner->best_time : LIKELY_BUILD_TIME;
  return (wide)(tuner->spent + cost) * BUDGET_FRACTION <= (wide)tuner->launches * tuner->best_time;
}

static bool start_trial(struct tuner *tuner, const struct acc_specialties *specialties,
                        const struct processor *processor) {
  tuner->trial = tuner->known.best;
  if (!tuner->best_time)
    return tuner->known.next_change < TACTIC_CHANGES && tuner->launches > UNTIMED_LAUNCHES;
  for (; tuner->known.next_change < TACTIC_CHANGES; tuner->known.next_change++) {
    tuner->trial = tuner->known.best;
    if (tactic_change(&tuner->trial, (int)tuner->known.next_change, specialties, processor))
      return tuner->best_time >= SHORTEST_TUNED && can_afford(tuner);
  }
  return false;
}

bool tuner_next(struct tuner *tuner, const struct acc_specialties *specialties,
                const struct processor *processor, struct tactic *tactic) {
  tuner->launches++;
  bool is_timed = tuner->samples || start_trial(tuner, specialties, processor);
  *tactic = is_timed ? tuner->trial : tuner->known.best;
  return is_timed;
}

bool tuner_record(struct tuner *tuner, int64_t time, int64_t total) {
  tuner->trial_time = larger(1, tuner->samples ? smaller(tuner->trial_time, time) : time);
  tuner->spent += tuner->best_time ? larger(0, total - tuner->best_time) : 0;
  if (++tuner->samples < SAMPLES)
    return false;
  tuner->samples = 0;
  if (!tuner->best_time) {
    tuner->best_time = tuner->trial_time;
    return false;
  }
  bool wins = tuner->trial_time * 100 <= tuner->best_time * (100 - LEAST_GAIN_PERCENT);
  if (wins) {
    tuner->known.best = tuner->trial;
    tuner->best_time = tuner->trial_time;
  }
  /* A tile that gained by growing or shrinking may gain again. */
  tuner->known.next_change += !wins || tuner->known.next_change == TACTIC_CHANGES - 1;
  return true;
}
