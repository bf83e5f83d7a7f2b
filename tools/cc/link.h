/* Linking, which takes more than one run of Clang if a kernel calls a routine of another file. */
#ifndef ACC_CC_LINK_H
#define ACC_CC_LINK_H

#include "command.h"

#include <stdbool.h>

/* False if it cannot be read. */
bool file_contains(const char *path, const char *text);

/* Runs `clang`, a command that links, and then finishes such kernels. Returns the exit status. */
int link_program(const struct command *clang, const char *prefix);

#endif
