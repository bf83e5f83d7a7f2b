/* Writes a schedule as a C program. A target is one template in targets/, whose lines are copied,
 * except for these:
 *   @if FACT, @else, @end   keep or drop the lines between; emit.c lists the facts
 *   @put PART               a part that is made from the pattern, or shared by all targets
 * The steps that are put call its receive_from, send_to, end_step and await. */
#ifndef ACCCLUSTER_TOOL_EMIT_H
#define ACCCLUSTER_TOOL_EMIT_H

#include "comm/steps.h"
#include "document.h"

struct emit_options {
  const char *target;
  bool nonblocking, synchronous;
  bool in_steps; /* even if it is a collective */
};

/* It writes nothing if the target is unknown, or cannot do what is asked. */
bool emit(const struct document *document, const struct steps *steps, struct emit_options options,
          FILE *file, struct problem *problem);

#endif
