/* Finds an expression, in the variables in scope, for a number that was only observed. */
#ifndef ACCCLUSTER_ADVISOR_FIT_H
#define ACCCLUSTER_ADVISOR_FIT_H

#include "input/recording.h"

struct sample {
  const struct visit *visit;
  const struct array *array; /* may be null */
  int64_t value;
};

struct fit {
  const char *text;  /* the simplest, or null if none fits */
  const char *doubt; /* names a rival and the run that would decide, or is null */
  bool is_constant;
};

struct fit fit_values(const struct statement *at, const struct sample *samples, size_t count);

#endif
