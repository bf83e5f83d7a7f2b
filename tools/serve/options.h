/* The command line. */
#ifndef ACCCLUSTER_SERVE_OPTIONS_H
#define ACCCLUSTER_SERVE_OPTIONS_H

#include "common/fail.h"

#include <stdbool.h>
#include <stdint.h>

/* The last is for the server's own use: `acc-serve worker --memory BYTES`. */
enum verb { VERB_SERVE, VERB_STATUS, VERB_KEYGEN, VERB_WORKER, VERBS };

/* What was not given is 0 or null. */
struct options {
  enum verb verb;
  const char *operand, *listen, *keys, *name;
  int64_t memory, host_memory, job_memory, connections, timeout;
  bool as_json;
};

struct options options_read(int count, char **words);

/* Fails with it, unless `problem` is null. */
void fail_if(char *problem);

#endif
