/* Where generated code finds each message. On every rank, a buffer holds its messages one after
 * another, in the order of the pattern. The addends of one size for one buffer share a sum. */
#ifndef ACCCLUSTER_TOOL_LAYOUT_H
#define ACCCLUSTER_TOOL_LAYOUT_H

#include "document.h"

struct spot {
  int buffer;
  int64_t offset;
};

struct buffer_layout {
  /* Besides the named ones, there may be two by default and one for addends. */
  const char *names[MOST_BUFFERS + 3];
  int64_t sizes[MOST_BUFFERS + 3]; /* the most on any rank */
  int count;
  struct spot *sources; /* by message */
  /* By delivery. An addend lands apart, and is then added to its target. */
  struct spot *targets, *landings;
};

/* It borrows names from the document. */
struct buffer_layout layout_make(const struct document *document);
void layout_free(struct buffer_layout *layout);

#endif
