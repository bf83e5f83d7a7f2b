/* How wide text is on a terminal. */
#ifndef ACCCLUSTER_SUPPORT_COLUMNS_H
#define ACCCLUSTER_SUPPORT_COLUMNS_H

#include <stddef.h>

/* The text is UTF-8, whatever the locale. A byte that is not, or does not print, counts as one. */
int columns_of(const char *text, size_t bytes);

#endif
