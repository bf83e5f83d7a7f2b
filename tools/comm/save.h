/* Writes a file whole or not at all, and never loses what it held. */
#ifndef ACCCLUSTER_TOOL_SAVE_H
#define ACCCLUSTER_TOOL_SAVE_H

#include "problem.h"

/* A file with other content is kept as PATH.~N~, with the first free N. `backup` gets that name,
 * which the caller frees, or null. */
bool save_file(const char *path, const char *text, size_t bytes, char **backup,
               struct problem *problem);

#endif
