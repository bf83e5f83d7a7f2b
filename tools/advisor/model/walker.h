/* What the parts that build the model share: variables.c keeps track of values, expressions.c and
 * calls.c find accesses, statements.c follows statements, and model.c says where to begin. */
#ifndef ACCCLUSTER_ADVISOR_WALKER_H
#define ACCCLUSTER_ADVISOR_WALKER_H

#include "model/model.h"

#define ASSIGNMENTS "= += -= *= /= %= &= |= ^= <<= >>="

struct slot {
  const char *name;
  const struct formula *value;
  struct symbol *anchor; /* in the class of everything that it ever points to */
  int rank;              /* how many subscripts lead to an element */
  enum symbol_kind kind;
  bool is_opaque;  /* it is no integer, or may change at any time */
  bool is_untyped; /* a void pointer, through which the size of an element may change */
};

/* Members of this name may have changed here, in any structure. */
struct epoch {
  const char *name;
  const struct frame *frame;
  int64_t first_symbol;
};

struct function {
  const char *name;
  const struct source *source;
  struct phrase parameters, body;
  bool is_called, is_stray, is_being_read;
  struct frame *active; /* while it is being followed */
};

struct walker {
  struct model *model;
  LIST(struct function) functions;
  LIST(const char *) subscripted; /* names that some subscript follows */
  LIST(const char *) structures;  /* names that `.` or `->` follows */
  LIST(struct slot *) globals, locals;
  LIST(struct epoch) epochs;
  symbols members;
  LIST(struct replacement) sizes;      /* the members whose values are known */
  LIST(struct variable) member_arrays; /* named by their last part, once each */
  size_t first_local;                  /* of the current function */
  const struct source *source;
  struct frame *frame, *breakable;
  const struct moment *moment, *construct;
  symbols *returned;
  int64_t order, steps;
  bool is_stray;
  struct post *post; /* what the MPI calls so far have shown */
};

/* ---- variables.c ---- */

struct slot *variable_find(struct walker *walker, const char *name);
struct symbol *variable_member(struct walker *walker, struct symbol *owner, const char *name);
/* How many subscripts lead to an element in any member of that name, or 0 if that is not known. */
int member_rank(struct walker *walker, const char *name);
bool member_is_integer(const struct walker *walker, const char *name);
const struct formula *variable_value(struct walker *walker, struct phrase phrase);
/* `pointers` are what the value may be derived from. */
void variable_set(struct walker *walker, struct slot *slot, const struct formula *value,
                  const symbols *pointers);
void variable_forget_member(struct walker *walker, const char *name);
/* After a store to the member. `is_derived` if the value was written in terms of members. */
void variable_set_member(struct walker *walker, const struct symbol *member,
                         const struct formula *value, bool is_derived);
/* Forgets every member if the token starts a store of a whole structure through a pointer, or a
 * call of unknown code that is given one. */
void variables_forget_structures(struct walker *walker, const struct token *token);
/* Gives a new, unknown value to each variable that the code may change. */
void variables_forget(struct walker *walker, struct phrase code);
bool is_structure(const struct walker *walker, const struct token *name);
bool is_declaration(struct phrase statement);
/* `type` is the declaration's first token. The slot is not yet in scope. Null if there is no name.
 */
struct slot *variable_declare(struct walker *walker, const struct token *type,
                              struct phrase declarator);
void variables_list_members(struct walker *walker);
void variables_unite_members(struct walker *walker);

/* ---- expressions.c ---- */

/* Records the accesses, and adds to `pointers` what the value may point into. */
void scan(struct walker *walker, struct phrase expression, symbols *pointers);
void scan_for_effects(struct walker *walker, struct phrase expression);
void add_access(struct walker *walker, const struct token *token, struct access access);
struct section section_at(const struct formula *offset, const struct formula *length);
bool token_is_unary(const struct token *token);

/* ---- calls.c ---- */

struct function *function_find(struct walker *walker, const char *name);
/* Of a call of a function that only returns an integer expression, as an index helper does. */
const struct formula *function_value(struct walker *walker, const struct token *name);
/* How many elements `size` is, if it is a product with a sizeof, which adds to `sizeofs`. */
const struct formula *element_count(struct walker *walker, struct phrase size, int *sizeofs);
void scan_call(struct walker *walker, const struct token *name, symbols *pointers);
void function_follow(struct walker *walker, struct function *function, struct phrase arguments,
                     symbols *pointers);

/* ---- statements.c ---- */

struct frame *frame_open(struct walker *walker, enum frame_kind kind, const struct token *token);
void frame_guard(struct walker *walker, struct phrase condition);
/* Leaves the current frame, whose text is `code`. */
void frame_close(struct walker *walker, struct phrase code);
/* A declaration or an expression, without its semicolon. */
void follow_simple(struct walker *walker, struct phrase statement);
void follow_block(struct walker *walker, struct phrase block);
struct position position_next(struct walker *walker);

#endif
