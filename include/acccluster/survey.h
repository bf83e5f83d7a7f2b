/* What an instrumented program tells its runtime so that acc-advise can judge hints, and predict
 * the traffic between any number of ranks. As in abi.h, every field is 8 bytes wide. */
#ifndef ACCCLUSTER_SURVEY_H
#define ACCCLUSTER_SURVEY_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* One kernel. A gauge watches one subscript that analysis cannot work out. */
struct acc_survey {
  const char *json; /* its footprints and subscripts, as docs/advisor.md describes them */
  int64_t gauge_count;
  void *state; /* the runtime's; null at first */
};

/* Called from a constructor, so that kernels which never run are known too, and again before each
 * launch. */
void acccluster_v1_survey(struct acc_survey *survey);

/* The subscript is `offset` from the nearest element of the iteration's own part. `is_outside` says
 * that the program's hint does not allow that. Otherwise a launch need not report an offset that
 * lies between two which it has reported. */
void acccluster_v1_gauge(struct acc_survey *survey, int64_t number, int64_t offset,
                         int64_t is_outside);

#ifdef __cplusplus
}
#endif

#endif
