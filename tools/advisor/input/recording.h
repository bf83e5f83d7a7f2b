/* One database, loaded. docs/recording.md explains the terms. Sets are of bytes from the start of
 * an allocation. */
#ifndef ACCCLUSTER_ADVISOR_RECORDING_H
#define ACCCLUSTER_ADVISOR_RECORDING_H

#include "input/program.h"
#include "support/ranges.h"

#include <sqlite3.h>

/* What is true of a value over all the executions in question. */
struct extremes {
  int64_t least, most;
};

struct subscript {
  struct extremes lower, length, stride;
};

/* What an item did to one array, or what a launch or a routine did with no clause. */
struct use {
  struct point point;
  struct place place;
  const struct item *item; /* null for an implicit copy or a kernel's argument */
  const char *kind, *name;
  int64_t level, element_bytes;
  int64_t base; /* the offset of index 0 */
  bool base_varies;
  LIST(struct subscript) subscripts;
  int64_t executions, creations, releases;
  int64_t copies[SIDES], bytes[SIDES]; /* by the side that they went to */
  struct ranges named, moved;
};

/* A point that a value passed, and what happened to its element there. */
struct passage {
  struct point point;
  bool created, uploaded, downloaded, released;
};

/* The first and the last time of each distinct passage, in their order. */
struct signature {
  LIST(struct passage) passages;
};

struct flow {
  const struct site *writer; /* null for a value that the allocation came with */
  const struct site *reader;
  enum side from, to;
  bool is_written, is_stale, is_coarse;
  const struct signature *signature;
  struct ranges elements;
};

/* A site that accessed an array. */
struct touch {
  const struct site *site;
  bool writes;
};

struct array {
  const struct recording *recording;
  int64_t id;
  const char *name, *storage;
  const char *doubt; /* why its flows may be incomplete, or null */
  const struct site *site;
  int64_t bytes, element_bytes, allocations;
  LIST(struct use) uses;
  LIST(struct flow) flows;
  LIST(struct touch) touches;
};

/* An integer in scope, over the executions that named `array`, or over all if that is null. */
struct binding {
  const char *name;
  const struct array *array;
  struct extremes value;
  double mean;
};

struct visit {
  struct point point;
  int64_t executions;
  LIST(struct binding) bindings;
};

struct recording {
  const char *path, *command, *ending;
  bool starts_mpi; /* it is of one rank of a program that runs on each */
  int64_t rank, rank_count;
  sqlite3 *database; /* stays open, for the tables that are not loaded */
  LIST(struct array *) arrays;
  LIST(struct visit *) visits;
  LIST(const struct site *) sites; /* by their id in the database; null where there is none */
};

/* Adds a database to the program. One that cannot be used ends the process with a message. */
void recording_load(struct program *program, const char *path);

/* Null if the run never got there. */
const struct visit *recording_visit(const struct recording *recording, struct point point);

/* Whether an integer had one value at the point, whenever `array` (if not null) was named there. */
bool visit_value(const struct visit *visit, const struct array *array, const char *name,
                 int64_t *value);

/* Whether an expression in the statement's variables had one value, as visit_value has it. Either
 * of the two visits may give a variable's, and may be null. */
bool visits_evaluate(const struct visit *const visits[2], const struct statement *statement,
                     const struct array *array, const char *text, int64_t *value);

#endif
