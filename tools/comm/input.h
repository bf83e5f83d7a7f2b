/* What acc-comm opens: a pattern file, or the trace of a run. */
#ifndef ACCCLUSTER_TOOL_INPUT_H
#define ACCCLUSTER_TOOL_INPUT_H

#include "document.h"

/* Returns {"pattern": ...}, or for a trace {"exchanges": [...], "ranks": N, "runs_left_out": N},
 * where each exchange has its "pattern". The caller owns it. The text may be cut off after
 * MOST_FILE_BYTES + 1 bytes, since a trace has all that matters at its start. */
json_t *input_parse(const char *text, size_t bytes, struct problem *problem);

/* That much of a file, or of standard input for -. The caller frees it. */
char *input_text(const char *path, size_t *bytes, struct problem *problem);

/* Both of the above. */
json_t *input_read(const char *path, struct problem *problem);

#endif
