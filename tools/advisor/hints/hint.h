/* One hint that the source has or could have, with all that it governs in all the recordings. */
#ifndef ACCCLUSTER_ADVISOR_HINT_H
#define ACCCLUSTER_ADVISOR_HINT_H

#include "findings/finding.h"
#include "input/survey.h"

struct hint {
  const struct halo *model; /* the first of its halos */
  LIST(struct halo *) halos;
  /* What hint_measure finds. */
  const struct gauge *outside;        /* a subscript that left the program's hint */
  const struct known_offset *omitted; /* an offset that the program's hint lacks */
  const struct gauge *unseen;         /* a subscript that ran in no recording */
  const struct gauge *example;        /* one that ran */
  bool has_gauges, is_irregular;
  struct interval offsets; /* over all the recordings, without those that are not constant */
  const char *low, *high;  /* the ends to write */
  const char *doubt;       /* other ends would fit the recordings too */
  bool fits;               /* the ends follow the recordings, and do not merely cover them */
};

typedef LIST(struct survey *) surveys;
typedef LIST(struct hint *) hints;

/* Also sets each halo's `assumed` to what the hint's ends are in its recording. */
hints hints_measure(const struct program *program, surveys all);

static inline bool hint_is_narrow(const struct hint *hint) {
  return hint->outside || hint->omitted;
}

/* Such as "[-3:2]", and "in_pattern(x[-3:2])". */
const char *hint_bracket(const struct hint *hint);
const char *hint_clause(const struct hint *hint);

#endif
