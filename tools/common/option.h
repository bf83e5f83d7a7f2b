/* Each reads getopt's latest value, as that of --NAME, and fails on a bad one. */
#ifndef ACCCLUSTER_TOOLS_OPTION_H
#define ACCCLUSTER_TOOLS_OPTION_H

#include <stdbool.h>

int option_number(const char *name, int least, int most);

/* Returns whether it is the second. */
bool option_either(const char *name, const char *first, const char *second);

#endif
