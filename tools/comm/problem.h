/* Why an input was refused. The editor goes on afterwards, so nothing here exits. */
#ifndef ACCCLUSTER_TOOL_PROBLEM_H
#define ACCCLUSTER_TOOL_PROBLEM_H

#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>

struct problem {
  char text[512];
  int column; /* in a typed command, from 1; or 0 */
};

/* Returns false. */
__attribute__((format(printf, 2, 3))) static inline bool refuse(struct problem *problem,
                                                                const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(problem->text, sizeof problem->text, format, arguments);
  va_end(arguments);
  /* A quoted fragment may be cut inside a character, or hold a terminal's control codes. */
  for (char *letter = problem->text; *letter; letter++)
    if ((unsigned char)*letter < ' ' || (unsigned char)*letter > '~')
      *letter = '?';
  return false;
}

#endif
