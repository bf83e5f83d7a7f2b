/* How copies of an array that ranks have updated side by side become one again. */
#ifndef ACCCLUSTER_SUPPORT_BLEND_H
#define ACCCLUSTER_SUPPORT_BLEND_H

#include <stdint.h>

enum blend_kind {
  BLEND_NONE,
  BLEND_REDUCE,  /* one copy starts with the array's values, and the others with the identity */
  BLEND_CHANGES, /* all start alike, and each element that changes replaces that of earlier ones */
};

/* It has only words, so it travels in commands as it is. */
struct blend {
  int64_t kind;          /* enum blend_kind */
  int64_t unit;          /* the bytes of an element */
  int64_t reducer, type; /* for BLEND_REDUCE */
};

/* Writes what a copy starts with where it is not given the array's values. */
void blend_fill(struct blend blend, char *copy, int64_t bytes);

/* Takes into `total` the elements of `later` that differ from `initial`, which it started as. */
void blend_into(struct blend blend, char *total, const char *later, const char *initial,
                int64_t bytes);

#endif
