/* Reads what the compiler wrote about each unit into the program. */
#ifndef ACCCLUSTER_ADVISOR_FACTS_H
#define ACCCLUSTER_ADVISOR_FACTS_H

#include "input/program.h"

struct unit {
  const char *facts;
  const struct json_t *json; /* the same, parsed; it owns the texts */
  LIST(const struct source *) sources;
  LIST(struct statement *) statements;
  LIST(struct site *) sites; /* by number, and null until a recording has them */
};

/* The program's unit with these facts, which is added if it is new. Its files must be among the
 * program's sources. Returns null if the facts make no sense. */
struct unit *facts_read(struct program *program, const char *facts);

#endif
