/* The places in the program: the compiler's sites and statements, and the points of directives. All
 * last as long as the process. */
#ifndef ACCCLUSTER_INSTRUMENT_SITES_H
#define ACCCLUSTER_INSTRUMENT_SITES_H

#include "acccluster/instrument.h"
#include "notes.h"

#include <jansson.h>

/* A variable in a statement's scope. */
struct variable {
  const char *name;
  bool is_integer;
  int64_t first_word, word_count; /* among a point's values */
};

struct site {
  int32_t id; /* from 1 */
  const char *kind, *file;
  int64_t line, column;
  struct unit *unit;             /* or null */
  const struct acc_probe *probe; /* null for a point */
  const json_t *facts;           /* the probe's, or the statement's; or null */
  /* The rest is for points. */
  struct statement *statement; /* or null */
  const char *routine;         /* of openacc.h, or null */
  int64_t executions;
  struct extremes ticks;
  struct tally *values;       /* one for each variable; see statement_bind */
  struct sighting *sightings; /* likewise; they belong to points.c */
  struct site *next;          /* of its statement's directive */
  struct usage *uses;
  struct array *arrays; /* that it was the first to map */
};

struct statement {
  int64_t number;
  struct site points[2]; /* before and after */
  struct site *directive_points;
  size_t variable_count;
  struct variable *variables;
  int64_t *latest; /* each integer's value when the statement last began */
};

struct unit {
  int64_t id; /* from 1 */
  struct acc_unit *own;
  json_t *facts;
  struct site *sites; /* one a probe */
  struct statement *statements;
  const struct site *launch; /* for a kernel */
  struct unit *next;
};

/* Reads the facts the first time. */
struct unit *unit_of(struct acc_unit *own);
const struct unit *units_first(void);

/* Whether a function is instrumented. */
bool units_have_function(const void *function);

static inline struct site *site_of(const struct acc_probe *probe) {
  return &unit_of(probe->unit)->sites[probe->number];
}

/* The point of this kind for a call of the runtime, which is made if need be. `statement` is the
 * one that began last, or null. */
struct site *site_for_call(struct statement *statement, const struct acc_site *place,
                           const char *kind);

int32_t sites_count(void);
struct site *site_at(int32_t id);

/* Widens *values, which is made if it is null, to hold the statement's latest integers. */
void statement_bind(const struct statement *statement, struct tally **values);

/* A name from the facts has replacement characters where the file's is not UTF-8. */
bool is_same_file(const char *known, const char *name);

const char *fact_text(const json_t *facts, const char *key); /* or null */
int64_t fact_number(const json_t *facts, const char *key);   /* or 0 */

#endif
