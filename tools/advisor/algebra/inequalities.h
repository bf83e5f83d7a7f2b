/* Conjunctions of inequalities between integer polynomials. Each product of symbols counts as an
 * unknown of its own, and unknowns are eliminated as Fourier and Motzkin did. A contradiction that
 * is found is real; one may be missed. */
#ifndef ACCCLUSTER_ADVISOR_INEQUALITIES_H
#define ACCCLUSTER_ADVISOR_INEQUALITIES_H

#include "algebra/formula.h"

/* Each formula is at least 0. A null one says nothing. */
typedef LIST(const struct formula *) inequalities;

bool inequalities_contradict(inequalities given);
/* Whether `claim` is at least 0 wherever they all hold. They are left as they were. */
bool inequalities_imply(inequalities *given, const struct formula *claim);

/* Adds what holds of the sizes, quotients and remainders in `subject`. */
void inequalities_define(inequalities *given, const struct formula *subject);

#endif
