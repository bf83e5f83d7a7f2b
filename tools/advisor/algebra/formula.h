/* Integer polynomials over symbols. A formula never changes, and equal ones are one object. A null
 * one is a value that is not known, and whatever is computed from it is null too. */
#ifndef ACCCLUSTER_ADVISOR_FORMULA_H
#define ACCCLUSTER_ADVISOR_FORMULA_H

#include "base/list.h"

#include <stdbool.h>
#include <stdint.h>

enum { MAX_FACTORS = 5, MAX_TERMS = 24 };

enum symbol_kind { SYMBOL_NUMBER, SYMBOL_POINTER, SYMBOL_OTHER };

/* One value of a variable, or a quotient or remainder. */
struct symbol {
  int64_t number; /* unique, and the order of factors */
  const char *name;
  enum symbol_kind kind;
  const struct frame *frame; /* where it is set: it varies with the loops round that */
  bool is_size; /* it is a stride or a length somewhere, so it is taken not to be negative */
  bool has_value;
  int64_t value;
  char operation; /* '/', '%' or 0 */
  const struct formula *left, *right;
  /* For pointers and structures. */
  struct symbol *owner; /* the structure that it is a member of */
  struct symbol *alias; /* towards the one that stands for all that may point to the same array */
  const char *doubt;    /* of that one: why its accesses are not all known */
  struct side_words *sides; /* one for each dimension, or null */
};

struct term {
  int64_t coefficient;
  int degree;
  struct symbol *factors[MAX_FACTORS];
};

struct formula {
  int count;
  struct term terms[]; /* highest degree first */
};

struct symbol *symbol_new(const char *name, enum symbol_kind kind, const struct frame *frame);
struct symbol *symbol_class(struct symbol *symbol);
void symbol_unite(struct symbol *a, struct symbol *b);

/* Orders products of symbols, whatever their coefficients. */
int64_t term_compare(const struct term *a, const struct term *b);

const struct formula *formula_constant(int64_t value);
const struct formula *formula_symbol(struct symbol *symbol);
const struct formula *formula_add(const struct formula *a, const struct formula *b);
const struct formula *formula_subtract(const struct formula *a, const struct formula *b);
const struct formula *formula_plus(const struct formula *a, int64_t constant);
const struct formula *formula_multiply(const struct formula *a, const struct formula *b);
const struct formula *formula_divide(const struct formula *a, char operation,
                                     const struct formula *b);

bool formula_is_constant(const struct formula *formula, int64_t *value);
bool formula_equal(const struct formula *a, const struct formula *b);
/* Whether a - b is a constant. */
bool formula_offset(const struct formula *a, const struct formula *b, int64_t *offset);
struct symbol *formula_as_symbol(const struct formula *formula);

/* Whether `test` holds for some symbol, those in quotients included. */
bool formula_any(const struct formula *formula, bool (*test)(const struct symbol *, const void *),
                 const void *context);
bool formula_uses(const struct formula *formula, const struct symbol *symbol);

/* What `symbol` is multiplied by, if the formula is linear in it. */
const struct formula *formula_slope(const struct formula *formula, const struct symbol *symbol);
/* 1 or -1 if it has that sign once all symbols are large, and otherwise 0. */
int formula_sign(const struct formula *formula);

/* Notes that the factors of its highest terms are sizes, if those terms have one sign. */
void formula_mark_sizes(const struct formula *formula);

/* The part of a / b that is a polynomial, by long division. */
const struct formula *formula_whole_part(const struct formula *a, const struct formula *b);
/* Null unless that leaves nothing over. */
const struct formula *formula_quotient(const struct formula *a, const struct formula *b);

struct replacement {
  const struct symbol *symbol;
  const struct formula *value;
};

/* Puts `value_of` each symbol in its place, in quotients too. */
const struct formula *formula_map(const struct formula *formula,
                                  const struct formula *(*value_of)(struct symbol *, void *),
                                  void *context);
const struct formula *formula_replace(const struct formula *formula, struct replacement choice);

#endif
