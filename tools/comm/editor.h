/* What the page asks of acc-comm. The page holds the pattern, and sends it with each request. */
#ifndef ACCCLUSTER_TOOL_EDITOR_H
#define ACCCLUSTER_TOOL_EDITOR_H

#include "document.h"

struct editor {
  json_t *opened; /* as input_parse returns it */
  const char *save_path;
  bool has_edits; /* from the command line, that no file holds */
};

/* The caller owns the answer, which is null if the request is refused. */
json_t *editor_answer(struct editor *editor, const char *action, const char *body, size_t bytes,
                      struct problem *problem);

#endif
