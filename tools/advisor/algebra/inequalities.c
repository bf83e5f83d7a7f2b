#include "algebra/inequalities.h"

#include "support/integers.h"

#include <stdlib.h>
#include <string.h>

/* Past these limits an inequality is left out, which can only hide a contradiction. */
enum { MAX_UNKNOWNS = 31, MAX_ROWS = 256, MAX_COEFFICIENT_BITS = 60 };

struct row {
  int64_t constant, coefficients[MAX_UNKNOWNS];
};

struct system {
  LIST(struct row) rows;
  bool is_contradictory;
};

struct unknowns {
  int count;
  const struct term *products[MAX_UNKNOWNS];
};

/* Returns -1 if there is no room. */
static int column_of(struct unknowns *unknowns, const struct term *term) {
  for (int i = 0; i < unknowns->count; i++)
    if (!term_compare(unknowns->products[i], term))
      return i;
  if (unknowns->count == MAX_UNKNOWNS)
    return -1;
  unknowns->products[unknowns->count] = term;
  return unknowns->count++;
}

/* The unknowns are integers, so the constant is rounded down with the common divisor. */
static void add_row(struct system *system, struct row row) {
  int64_t divisor = 0;
  for (int i = 0; i < MAX_UNKNOWNS; i++)
    if (row.coefficients[i])
      divisor = greatest_divisor(divisor, row.coefficients[i]);
  if (!divisor) {
    system->is_contradictory |= row.constant < 0;
    return;
  }
  for (int i = 0; divisor > 1 && i < MAX_UNKNOWNS; i++)
    row.coefficients[i] /= divisor;
  row.constant = divide_down(row.constant, divisor);
  EACH (known, system->rows)
    if (!memcmp(known->coefficients, row.coefficients, sizeof row.coefficients)) {
      known->constant = smaller(known->constant, row.constant);
      return;
    }
  if (system->rows.count < MAX_ROWS)
    PUSH(system->rows, row);
}

static bool narrows(wide value, int64_t *result) {
  *result = (int64_t)value;
  return !(wide_max(value, -value) >> MAX_COEFFICIENT_BITS);
}

static void add_formula(struct system *system, struct unknowns *unknowns,
                        const struct formula *formula) {
  struct row row = {0};
  for (int i = 0; i < formula->count; i++) {
    const struct term *term = &formula->terms[i];
    int column = term->degree ? column_of(unknowns, term) : 0;
    if (column < 0 ||
        !narrows(term->coefficient, term->degree ? &row.coefficients[column] : &row.constant))
      return;
  }
  add_row(system, row);
}

static void add_combination(struct system *system, const struct row *lower, const struct row *upper,
                            int column) {
  wide a = -upper->coefficients[column], b = lower->coefficients[column];
  struct row row;
  bool fits = narrows(a * lower->constant + b * upper->constant, &row.constant);
  for (int i = 0; i < MAX_UNKNOWNS; i++)
    fits &= narrows(a * lower->coefficients[i] + b * upper->coefficients[i], &row.coefficients[i]);
  if (fits)
    add_row(system, row);
}

/* The unknown whose elimination makes the fewest rows. One with a coefficient other than 1 or -1
 * waits, since the rounding needs it. */
static int cheapest_column(const struct system *system, int count) {
  int best = 0;
  int64_t least = INT64_MAX;
  for (int i = 0; i < count; i++) {
    int64_t lowers = 0, uppers = 0;
    bool is_scaled = false;
    EACH (row, system->rows) {
      lowers += row->coefficients[i] > 0, uppers += row->coefficients[i] < 0;
      is_scaled |= magnitude(row->coefficients[i]) > 1;
    }
    int64_t cost = lowers * uppers * (is_scaled ? MAX_ROWS : 1);
    if (lowers + uppers && cost < least)
      best = i, least = cost;
  }
  return best;
}

static struct system eliminate(const struct system *system, int column) {
  struct system next = {0};
  EACH (row, system->rows)
    if (!row->coefficients[column])
      PUSH(next.rows, *row);
  EACH (lower, system->rows)
    for (size_t i = 0; lower->coefficients[column] > 0 && i < system->rows.count; i++)
      if (system->rows.items[i].coefficients[column] < 0)
        add_combination(&next, lower, &system->rows.items[i], column);
  return next;
}

bool inequalities_contradict(inequalities given) {
  struct unknowns unknowns = {0};
  struct system system = {0};
  EACH (formula, given)
    if (*formula)
      add_formula(&system, &unknowns, *formula);
  while (system.rows.count && !system.is_contradictory) {
    struct system next = eliminate(&system, cheapest_column(&system, unknowns.count));
    pool_free(system.rows.items);
    system = next;
  }
  pool_free(system.rows.items);
  return system.is_contradictory;
}

bool inequalities_imply(inequalities *given, const struct formula *claim) {
  PUSH(*given, formula_subtract(formula_constant(-1), claim));
  bool is_implied = inequalities_contradict(*given);
  given->count--;
  return is_implied;
}

static void assume(inequalities *given, const struct formula *formula) {
  EACH (known, *given)
    if (formula_equal(*known, formula))
      return;
  PUSH(*given, formula);
}

/* C rounds towards 0, so a remainder has the sign of its dividend. */
static void define_division(inequalities *given, struct symbol *symbol) {
  inequalities_define(given, symbol->left);
  inequalities_define(given, symbol->right);
  const struct formula *largest = formula_plus(symbol->right, -1);
  if (!inequalities_imply(given, largest))
    return;
  const struct formula *quotient = formula_divide(symbol->left, '/', symbol->right);
  const struct formula *rest =
      formula_subtract(symbol->left, formula_multiply(quotient, symbol->right));
  if (symbol->operation == '%') {
    assume(given, formula_subtract(rest, formula_symbol(symbol)));
    assume(given, formula_subtract(formula_symbol(symbol), rest));
  }
  assume(given, formula_subtract(largest, rest));
  if (!inequalities_imply(given, symbol->left)) {
    assume(given, formula_add(largest, rest));
    return;
  }
  assume(given, rest);
  assume(given, quotient);
  assume(given, formula_subtract(symbol->left, quotient));
  assume(given, formula_subtract(symbol->left, rest));
}

void inequalities_define(inequalities *given, const struct formula *subject) {
  for (int i = 0; subject && i < subject->count; i++) {
    const struct term *term = &subject->terms[i];
    const struct formula *product = formula_constant(1);
    for (int j = 0; j < term->degree; j++) {
      struct symbol *factor = term->factors[j];
      if (factor->operation)
        define_division(given, factor);
      if (factor->is_size)
        assume(given, formula_symbol(factor));
      product = factor->is_size ? formula_multiply(product, formula_symbol(factor)) : NULL;
    }
    if (product && term->degree > 1)
      assume(given, product);
  }
}
