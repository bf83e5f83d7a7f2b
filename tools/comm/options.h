/* acc-comm's command line. */
#ifndef ACCCLUSTER_TOOL_OPTIONS_H
#define ACCCLUSTER_TOOL_OPTIONS_H

#include "common/fail.h"
#include "emit.h"

enum { EXIT_UNSOUND = 1, EXIT_TROUBLE = 2 };
enum verb { SCHEDULE, EMIT, EDIT, PATTERN, VERIFY, EXCHANGES, VERBS };

struct options {
  enum verb verb;
  const char *input, *schedule, *output; /* paths, or null */
  const char **commands;
  int command_count;
  int ranks, exchange, port; /* 0 if not given */
  bool as_json;
  struct emit_options emit;
  json_t *network; /* the costs that are given */
};

/* It exits after --help, and on a mistake. The result lasts until the process ends. */
const struct options *options_read(int count, char **words);

#endif
