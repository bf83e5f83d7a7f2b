/* An array's traffic, directive by directive. Over a whole run nearly every element is needed once,
 * which hides an update that moves it all again at every step. */
#ifndef ACCCLUSTER_ADVISOR_LEGS_H
#define ACCCLUSTER_ADVISOR_LEGS_H

#include "findings/finding.h"

/* What one directive moved in one direction or, with no copies, what a stale read lacked. */
struct leg {
  struct point point;
  struct place place;
  const char *kind; /* the clause */
  enum side to;
  int64_t copies, bytes;
  struct ranges moved, needed;
};
typedef LIST(struct leg) legs;

/* In the order of the source. A value that several directives carried counts for the first upload,
 * or the last download. */
legs legs_of(const struct program *program, const struct picture *picture);

#endif
