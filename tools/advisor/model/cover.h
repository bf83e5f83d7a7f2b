/* Proves that some elements lie among others, for all values of the program's variables. The
 * premises are that no arithmetic overflows, and that no size or stride is negative. An answer of
 * false means only that no proof was found. */
#ifndef ACCCLUSTER_ADVISOR_COVER_H
#define ACCCLUSTER_ADVISOR_COVER_H

#include "model/section.h"

typedef LIST(struct sweep) sweeps;

/* Whether all of `inner` that lies in each of `limits` is in some of `covers`. A cover's loops are
 * taken to run in full. With a rank of 0, `inner` is any element. */
bool sweep_is_covered(struct sweep inner, sweeps limits, sweeps covers);
bool section_holds(struct section outer, struct section inner);
bool sweeps_are_apart(struct sweep a, struct sweep b);

#endif
