/* The program as a list of events in source order, with calls inlined: each access of an array
 * and each place for a directive, with its subscripts as formulas. It covers every path, run or
 * not, so what holds for it holds at every size. What it cannot follow is an unknown section, which
 * may be any part of the array, or a doubt on the array's class. */
#ifndef ACCCLUSTER_ADVISOR_MODEL_H
#define ACCCLUSTER_ADVISOR_MODEL_H

#include "input/notation.h"

enum { MAX_RANK = 4 };

enum frame_kind { FRAME_CALL, FRAME_LOOP, FRAME_BRANCH };

typedef LIST(struct symbol *) symbols;

/* A function's body at one call, a loop's body, or what runs only under a condition. */
struct frame {
  enum frame_kind kind;
  struct frame *parent;
  int depth;
  struct place place;
  bool is_cut;     /* a jump may leave it, or skip the rest of it */
  bool is_tangled; /* it has a goto */
  bool is_stray;   /* it is called through a pointer or from unknown code, at any time */
  bool is_recursive;
  symbols guards; /* that its condition, and those of its jumps, compare */
  /* A counted loop's index goes from `first` towards `limit`, which is excluded. */
  struct symbol *counter;
  const struct formula *first, *limit, *step;
  bool descends;          /* by `step`, which is positive */
  const char *limit_name; /* the first name in its limit, or null */
};

/* What the source calls one dimension of an array. */
struct side_words {
  const struct formula *declared; /* its extent, or null */
  const char *declared_name; /* the first word of that in the source, before macros are expanded */
  LIST(const char *) limits; /* the names of the limits of the loops that run along it */
};

struct extent {
  const struct formula *first, *end;
};

/* Elements of an array. With a rank of 0, which ones is not known. */
struct section {
  int rank;
  struct extent extents[MAX_RANK];
};

/* A place in the order of events. */
struct position {
  const struct frame *frame;
  int64_t order;
};

/* A statement that has points, at one call of its function. */
struct moment {
  const struct statement *statement;
  const struct moment *parent; /* the nearest round it, or round its call */
  struct position before, after;
  const struct frame *body; /* of a loop */
  meanings scope;
};

struct access {
  struct position position;
  struct place place;
  const struct moment *moment, *construct; /* the innermost, and the compute construct or null */
  struct symbol *base;
  struct section section;
  /* Of a message in a flat array, whose section is only the hull; or null. */
  const struct formula *start;
  const struct layout *layout;
  bool reads, writes;
  bool is_certain;        /* a write that replaces the whole of each element */
  const char *comparison; /* the function that qsort or bsearch calls with its elements, or null */
  bool is_routine;        /* a routine of openacc.h makes it */
  bool is_on_device;      /* though it is in no construct */
  bool is_indexed;        /* its subscripts depend on the program's data */
};

/* A pointer is given a value other than a plain copy of another, or its target is freed. */
struct renewal {
  struct position position;
  struct symbol *pointer;
};

struct model {
  const struct program *program;
  LIST(struct moment *) moments;
  LIST(struct access) accesses;
  LIST(struct renewal) renewals;
  const char *doubt; /* why the source could not be followed, or null */
};

struct model *model_build(const struct program *program);

/* Splits a pointer into the symbol that it is based on, or null, and an offset in elements. */
struct symbol *pointer_base(const struct formula *pointer, const struct formula **offset);

/* MAX_RANK of them, which are made at the first call. */
struct side_words *pointer_sides(struct symbol *base);

/* Notes the limits of those loops round `frame` that the index varies with. */
void side_note_limits(struct side_words *side, const struct frame *frame,
                      const struct formula *index);
/* Whether the code may assign to a variable or member of that name. */
bool variable_changes(struct phrase code, const char *name);

#endif
