/* What the compiler said of the recorded program (docs/facts.md), merged over the recordings. */
#ifndef ACCCLUSTER_ADVISOR_PROGRAM_H
#define ACCCLUSTER_ADVISOR_PROGRAM_H

#include "base/list.h"

#include <stdbool.h>
#include <stdint.h>

enum side { HOST, DEVICE, SIDES };

static inline enum side other_side(enum side side) { return side == HOST ? DEVICE : HOST; }

/* A file as it was compiled. */
struct source {
  const char *path, *name; /* absolute, and as messages spell it */
  const char *text;
  size_t bytes;
  LIST(size_t) lines; /* where each starts */
  struct outline *outline;
};

/* Lines and columns count from 1. With a null source, it is nowhere. */
struct place {
  const struct source *source;
  int64_t line, column;
};

struct span {
  size_t begin, end;
};

struct dimension {
  struct span span;           /* with the brackets */
  const char *lower, *length; /* empty if left out */
  const char *hint;           /* or null */
  bool is_index;
};

/* One variable of a clause. */
struct item {
  struct statement *directive;
  struct clause *clause;
  const char *name;
  struct span span;
  bool macro;
  int64_t index; /* among the directive's data items; -1 in an in_pattern */
  LIST(struct dimension) dimensions;
  LIST(const char *) shape; /* each extent's text, or null */
};

struct clause {
  const char *name;
  struct span span;
  bool macro, modified;
  LIST(struct item *) items;
};

struct variable {
  const char *name;
  bool is_integer, is_constant, is_array, is_indirect, is_global, is_fixed;
  LIST(const char *) shape;
};

struct statement {
  const struct source *source;
  struct span span;
  const char *function;
  struct statement *parent;
  bool is_loop, is_declaration, macro, braced, jumps, calls;
  LIST(const struct variable *) scope;
  /* The rest is for a directive. */
  const char *directive; /* its name, or null */
  struct span pragma;
  bool is_compute, pragma_macro;
  LIST(struct clause *) clauses;
};

/* The last three are a directive's, and come between the first two. An update only enters. */
enum stage { STAGE_BEFORE, STAGE_AFTER, STAGE_ENTER, STAGE_LAUNCH, STAGE_EXIT };

struct point {
  const struct statement *statement; /* null for a routine of openacc.h */
  enum stage stage;
};

/* A place where memory is accessed, allocated or passed on. */
struct site {
  struct place place;
  enum side side;
  const char *kind, *function;
  const char *name, *callee;         /* or null */
  const struct statement *statement; /* a kernel's site has its construct; may be null */
  bool reads, writes, is_fatal, is_fallback;
  bool ran; /* in some recording */
};

struct program {
  LIST(struct source *) sources;
  LIST(struct statement *) statements;
  LIST(struct site *) sites;
  LIST(struct unit *) units;
  LIST(struct recording *) recordings;
};

struct place place_at(const struct source *source, size_t offset);
size_t place_offset(struct place place);
struct place statement_place(const struct statement *statement);
const char *span_text(const struct source *source, struct span span);

const struct clause *statement_clause(const struct statement *directive, const char *name);
const struct variable *statement_variable(const struct statement *statement, const char *name);

/* These are null if there is none. `name` is a source's name or path. */
const struct source *program_source(const struct program *program, const char *name);
const struct statement *program_construct(const struct program *program,
                                          const struct source *source, int64_t line);

static inline bool same_point(struct point a, struct point b) {
  return a.statement == b.statement && a.stage == b.stage;
}

#endif
