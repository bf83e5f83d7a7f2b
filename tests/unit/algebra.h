/* The advisor's formulas, worked out at given values of their symbols. */
#ifndef ACCCLUSTER_TESTS_ALGEBRA_H
#define ACCCLUSTER_TESTS_ALGEBRA_H

#include "algebra/formula.h"

/* A symbol's value is its `value`. Divisors must not be 0. */
static inline int64_t evaluate(const struct formula *formula) {
  int64_t sum = 0;
  for (int i = 0; i < formula->count; i++) {
    int64_t product = formula->terms[i].coefficient;
    for (int j = 0; j < formula->terms[i].degree; j++) {
      const struct symbol *symbol = formula->terms[i].factors[j];
      if (!symbol->operation) {
        product *= symbol->value;
        continue;
      }
      int64_t left = evaluate(symbol->left), right = evaluate(symbol->right);
      if (!right)
        __builtin_trap();
      product *= symbol->operation == '/' ? left / right : left % right;
    }
    sum += product;
  }
  return sum;
}

#endif
