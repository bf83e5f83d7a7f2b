/* Reads a typed command, in which letter case and spaces do not matter. */
#ifndef ACCCLUSTER_TOOL_SCANNER_H
#define ACCCLUSTER_TOOL_SCANNER_H

#include "problem.h"

#include <stdint.h>

struct scanner {
  const char *text, *next;
  struct problem *problem;
};

/* Each passes what it finds, and otherwise only spaces. A word is in lower case, without spaces. */
bool scan_word(struct scanner *scanner, const char *word);
bool scan_number(struct scanner *scanner, int64_t *value); /* a huge one reads as INT64_MAX */
bool scan_decimal(struct scanner *scanner, double *value);
bool scan_end(struct scanner *scanner);

/* Where the next word starts. */
const char *scan_place(struct scanner *scanner);

/* Refuses the command at `place`, and returns false. */
__attribute__((format(printf, 3, 4))) bool scan_refuse(struct scanner *scanner, const char *place,
                                                       const char *format, ...);
bool scan_expected(struct scanner *scanner, const char *wanted);

#endif
