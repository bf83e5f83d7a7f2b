/* A signature is a history of tokens with all but the first and the last time of each left out. A
 * loop therefore goes round the same few signatures, however many steps it takes. */
#ifndef ACCCLUSTER_INSTRUMENT_SIGNATURE_H
#define ACCCLUSTER_INSTRUMENT_SIGNATURE_H

#include <stdint.h>

/* Equal signatures are one object, which lasts as long as the process. */
struct signature {
  int64_t id, length;
  int32_t *tokens;
  struct successor *successors;
  /* These belong to the shadow. */
  struct cohort *cohorts; /* that have it; null, whatever this says, after `tick` */
  int64_t tick;
  struct flow *flows;
};

/* {0} has only the two that are always there. */
struct signatures {
  struct signature empty;
  /* Branches taken in every order have too many histories. This one stands for any, for good. */
  struct signature forgotten;
  void *tree;
  int64_t count, token_count;
};

struct signature *signature_after(struct signatures *all, struct signature *signature,
                                  int32_t token);

#endif
