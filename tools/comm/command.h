/* Typed commands: [SENDERS [-> RECEIVERS]:] PATTERN [, SIZE] [, seed N] */
#ifndef ACCCLUSTER_TOOL_COMMAND_H
#define ACCCLUSTER_TOOL_COMMAND_H

#include "document.h"

enum { DEFAULT_BYTES = 1024 };

/* Adds the command's messages to the document's JSON, and notes it there with its seed. A refused
 * command changes nothing. `bytes` is the size unless the command has one. The document's pattern
 * is out of date afterwards. */
bool command_apply(const struct document *document, const char *text, int64_t bytes,
                   struct problem *problem);

#endif
