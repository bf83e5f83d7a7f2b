/* What messages.c, message_types.c and message_ranges.c share. */
#ifndef ACCCLUSTER_ADVISOR_MESSAGE_PARTS_H
#define ACCCLUSTER_ADVISOR_MESSAGE_PARTS_H

#include "model/walker.h"

enum { MAX_AXES = 8 };

/* A variable or an element of an array that holds a datatype or a request. */
struct handle {
  struct symbol *variable; /* null if it is not known */
  const struct formula *index;
};

struct numbers {
  int count;
  const struct formula *values[MAX_RANK]; /* any may be null */
};

struct declaration {
  const struct slot *slot;
  struct numbers shape;   /* one for each subscript; none if they lead through pointers */
  struct numbers initial; /* the values in its braces */
};

/* The items of a datatype's own old type that are at (first + i) * stride, for i below `count`. */
struct axis {
  const struct formula *first, *count, *stride;
  bool is_in_elements; /* the stride counts elements, and not items of the old type */
};

/* A call that makes a datatype. With no axes and no extent, it is not understood. */
struct definition {
  struct handle made, old;
  int axis_count;
  struct axis axes[MAX_AXES];
  const struct formula *extent; /* in the same unit as the last axis; in elements if it has none */
  symbols tables;               /* arrays whose initial values it rests on */
};

/* The elements at all sums of one place on each axis. */
struct layout {
  int64_t element_bytes; /* 0 if the layout is not known */
  int axis_count;
  struct axis axes[MAX_AXES];
  const struct formula *extent;
};

struct message {
  size_t access; /* in the model */
  const struct formula *count;
  struct handle type, request;
  bool has_request, is_persistent;
  struct numbers start, shape; /* of its first element; and its array's, if it has several ranks */
};

/* A call that starts or completes requests. */
struct turn {
  struct position position;
  const struct moment *moment;
  struct handle request;
  bool starts;
};

struct post {
  LIST(struct declaration) declarations;
  LIST(struct definition) definitions;
  LIST(struct message) messages;
  LIST(struct turn) turns;
};

/* ---- messages.c ---- */

/* An empty phrase if the call has no such argument. The last is -1. */
struct phrase argument_at(const struct token *name, int number);
struct handle handle_read(struct walker *walker, struct phrase phrase);
bool handles_may_match(struct handle a, struct handle b);
/* The values in a pair of braces. */
struct numbers numbers_read(struct walker *walker, const struct token *brace);
/* The latest declaration of the variable that the pointer came from, or null. */
const struct declaration *declaration_of(const struct walker *walker, struct symbol *pointer);

/* ---- message_types.c ---- */

/* Does nothing unless the call makes a datatype. */
void definition_read(struct walker *walker, const struct token *name);
struct layout layout_of(const struct walker *walker, struct handle type);

/* ---- message_ranges.c ---- */

/* Sets the message's start and shape, and returns the array that it is in, or null. */
struct symbol *message_locate(struct walker *walker, struct message *message, struct phrase buffer);
/* Gives the message's access its section, if that is known. */
void message_measure(const struct walker *walker, const struct message *message);
/* Repeats the section along the axis, in an array of that shape. It may leave its rows. */
void section_add_axis(struct section *section, const struct numbers *shape, struct axis axis);

#endif
