/* Linking, which takes more than one run of Clang if a kernel calls a routine of another file. */
#ifndef ACC_CC_LINK_H
#define ACC_CC_LINK_H

#include "command.h"

/* Runs `clang`, a command that links, and then finishes such kernels. Returns the exit status. */
int link_program(const struct command *clang, const char *prefix);

#endif
