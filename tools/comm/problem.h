/* Why an input was refused. The editor goes on afterwards, so nothing here exits. */
#ifndef ACCCLUSTER_TOOL_PROBLEM_H
#define ACCCLUSTER_TOOL_PROBLEM_H

#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>

struct problem {
  char text[512]; /* UTF-8, without control codes */
  int column;     /* in a typed command, from 1; or 0 */
};

/* Returns false. */
__attribute__((format(printf, 2, 3))) bool refuse(struct problem *problem, const char *format, ...);

#endif
