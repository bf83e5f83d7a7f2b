/* Sets of ranks as they are typed: 1-5,7 or All except 2-4 or 80% random or 7/10 random. */
#ifndef ACCCLUSTER_TOOL_SELECTION_H
#define ACCCLUSTER_TOOL_SELECTION_H

#include "scanner.h"

struct dice {
  uint64_t state;
  bool is_used;
};

/* The caller frees `ranks`, which are in order. */
struct selection {
  int *ranks;
  int count;
  const char *place; /* in the command, if it was typed */
};

struct selection selection_of_all(int rank_count);

/* The selection may be empty. */
bool selection_read(struct scanner *scanner, int rank_count, struct dice *dice,
                    struct selection *selection);

bool rank_read(struct scanner *scanner, int rank_count, int *rank);

#endif
