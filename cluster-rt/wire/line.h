/* A client's connection to acc-serve. */
#ifndef ACCCLUSTER_WIRE_LINE_H
#define ACCCLUSTER_WIRE_LINE_H

#include "wire/address.h"
#include "wire/protocol.h"
#include "wire/stream.h"

/* Its stream pings while it waits, and ends if the server is silent for too long. */
struct line {
  struct stream stream;
  struct address address;
  int64_t patience, pinged_at;
  bool has_timed_out;
};

/* Blocks. `line` is all zero, and `key_file` may be null. */
char *line_open(struct line *line, const char *address, const char *key_file, struct hello hello);

/* Pings if it is time to. For a line that is not in use. */
void line_keep_alive(struct line *line);

/* Why the stream has ended. The caller frees it. */
char *line_explain(const struct line *line);

#endif
