/* What acc-advise has found, in the form that every format prints. Text is as the user's program
 * spells it: a format must escape it. */
#ifndef ACCCLUSTER_ADVISOR_FINDING_H
#define ACCCLUSTER_ADVISOR_FINDING_H

#include "input/recording.h"

enum level { LEVEL_NOTE, LEVEL_WARNING, LEVEL_ERROR };

struct note {
  struct place place;
  const char *message;
};

/* Puts `text` in the place of bytes `begin` to `end`. No two edits of a report overlap. */
struct edit {
  const struct source *source;
  size_t begin, end;
  const char *text;
};

struct finding {
  const char *rule; /* such as "narrow-transfer" */
  enum level level;
  struct place place;
  const char *message, *array;
  LIST(struct note) notes;
  bool proved; /* for every run, and not only observed in the recordings */
  /* Summed over the recordings. They are negative for a transfer that was missing. */
  int64_t bytes, transfers;
  int64_t between_ranks; /* bytes that a hint saves, which `bytes` leaves out */
  double seconds;
  /* Findings whose edits touch the same text, or that are only right together, form a group. Its
   * first finding holds all of its edits, and the others have `fixed_with` set to that place. */
  LIST(struct edit) edits;
  struct place fixed_with;
  const char *withheld; /* why --fix leaves it to the user, or null */
};

/* One array of the first recording that has it. Sets are of bytes from its start. */
struct picture {
  const char *name;
  struct place place; /* of the first directive that names it */
  int64_t bytes, element_bytes;
  LIST(int64_t) extents;                     /* outermost first; their product is its elements */
  struct ranges moved[SIDES], needed[SIDES]; /* by the side that they go to */
  int64_t moved_bytes[SIDES];                /* counting every time */
};

/* How one loop's iterations share one array out among the ranks. */
struct distribution {
  struct place place;
  const char *array, *text;
  int64_t dimension;               /* the partitioned one, from 0, or -1 */
  const char *partition, *pattern; /* the hints that say so, or null */
  bool proved;                     /* or else the pattern is only observed */
  int64_t bytes, bytes_after;      /* between ranks, before and after the advice on hints */
};

/* Summed over the recordings. */
struct forecast {
  int64_t ranks, bytes, bytes_after;
  const char *doubt; /* why the figures may be off, or null */
  LIST(struct distribution) distributions;
};

struct report {
  const struct program *program;
  LIST(struct finding) findings; /* errors first, then by the time saved */
  LIST(struct picture) pictures;
  int64_t bytes, transfers; /* that the recordings moved in all */
  struct forecast forecast;
};

#endif
