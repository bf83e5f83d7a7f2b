/* Objects that another release of acccluster compiled. */
#ifndef ACC_CC_MISMATCH_H
#define ACC_CC_MISMATCH_H

#include "command.h"

/* After `clang` has failed to link: if one of its inputs is such an object, says so and exits. */
void explain_mismatch(const struct command *clang);

#endif
