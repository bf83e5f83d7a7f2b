/* What the tools' options have in common. */
#ifndef ACCCLUSTER_TOOLS_OPTION_H
#define ACCCLUSTER_TOOLS_OPTION_H

#include <stdbool.h>

/* These two read getopt's latest value, as that of --NAME, and fail on a bad one. */
int option_number(const char *name, int least, int most);

/* Returns whether it is the second. */
bool option_either(const char *name, const char *first, const char *second);

_Noreturn void option_print_version(void);

#endif
