/* Formulas as C expressions, in both directions. */
#ifndef ACCCLUSTER_ADVISOR_NOTATION_H
#define ACCCLUSTER_ADVISOR_NOTATION_H

#include "algebra/formula.h"
#include "input/tokens.h"

/* What a variable such as `n` or `grid->nx` holds. */
struct meaning {
  const char *name;
  const struct formula *value;
};

typedef LIST(struct meaning) meanings;

/* The value of a variable, which is a name and any members after it, or of a call. */
typedef const struct formula *resolver(struct phrase variable, void *context);

/* Null unless it is integer or pointer arithmetic on variables. `&a[i]` is `a + i`. */
const struct formula *formula_read(struct phrase phrase, resolver *resolve, void *context);
const struct formula *formula_parse(const char *text, const meanings *scope);

/* Null if it needs a symbol that no variable of the scope holds. */
const char *formula_text(const struct formula *formula, const meanings *scope);

bool token_is_integer_type(const struct token *token);

#endif
