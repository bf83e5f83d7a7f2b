#include "algebra/formula.h"

#include "support/integers.h"

#include <string.h>

struct symbol *symbol_new(const char *name, enum symbol_kind kind, const struct frame *frame) {
  static int64_t count;
  struct symbol symbol = {.number = ++count, .name = name, .kind = kind, .frame = frame};
  return pool_copy(&symbol, sizeof symbol);
}

struct symbol *symbol_class(struct symbol *symbol) {
  while (symbol->alias)
    symbol = symbol->alias;
  return symbol;
}

void symbol_unite(struct symbol *a, struct symbol *b) {
  a = symbol_class(a), b = symbol_class(b);
  if (a == b)
    return;
  struct symbol *older = a->number < b->number ? a : b, *newer = older == a ? b : a;
  newer->alias = older;
  older->doubt = older->doubt ? older->doubt : newer->doubt;
}

struct sum {
  int count;
  bool failed;
  struct term terms[MAX_TERMS];
};

int64_t term_compare(const struct term *a, const struct term *b) {
  if (a->degree != b->degree)
    return b->degree - a->degree;
  for (int i = 0; i < a->degree; i++)
    if (a->factors[i] != b->factors[i])
      return a->factors[i]->number - b->factors[i]->number;
  return 0;
}

static void sum_add(struct sum *sum, struct term term) {
  int at = 0;
  while (at < sum->count && term_compare(&sum->terms[at], &term) < 0)
    at++;
  struct term *place = &sum->terms[at];
  if (at < sum->count && !term_compare(place, &term)) {
    sum->failed |=
        __builtin_add_overflow(place->coefficient, term.coefficient, &place->coefficient);
    if (!place->coefficient)
      memmove(place, place + 1, (size_t)(--sum->count - at) * sizeof term);
  } else if (sum->count == MAX_TERMS) {
    sum->failed = true;
  } else if (term.coefficient) {
    memmove(place + 1, place, (size_t)(sum->count++ - at) * sizeof term);
    *place = term;
  }
}

/* Every formula so far, in a hash table that is at most half full. Proofs make the same few again
 * and again. */
static struct {
  const struct formula **slots;
  size_t count, capacity;
} made;

static bool has_terms(const struct formula *formula, const struct term *terms, int count) {
  bool is_same = formula->count == count;
  for (int i = 0; is_same && i < count; i++)
    is_same = formula->terms[i].coefficient == terms[i].coefficient &&
              !term_compare(&formula->terms[i], &terms[i]);
  return is_same;
}

static const struct formula **slot_for(const struct term *terms, int count) {
  uint64_t hash = 0;
  for (int i = 0; i < count; i++) {
    hash = hash_word(hash, terms[i].coefficient);
    for (int j = 0; j < terms[i].degree; j++)
      hash = hash_word(hash, terms[i].factors[j]->number);
  }
  while (made.slots[hash &= made.capacity - 1] && !has_terms(made.slots[hash], terms, count))
    hash++;
  return &made.slots[hash];
}

static void widen_table(void) {
  const struct formula **old = made.slots;
  size_t old_capacity = made.capacity;
  made.capacity = old_capacity ? 2 * old_capacity : 64;
  made.slots = pool_allocate(made.capacity, sizeof *made.slots);
  for (size_t i = 0; i < old_capacity; i++)
    if (old[i])
      *slot_for(old[i]->terms, old[i]->count) = old[i];
  pool_free(old);
}

static const struct formula *sum_result(const struct sum *sum) {
  if (sum->failed)
    return NULL;
  if (2 * made.count >= made.capacity)
    widen_table();
  const struct formula **slot = slot_for(sum->terms, sum->count);
  if (!*slot) {
    size_t bytes = (size_t)sum->count * sizeof *sum->terms;
    struct formula *formula = pool_allocate(1, sizeof *formula + bytes);
    formula->count = sum->count;
    memcpy(formula->terms, sum->terms, bytes);
    *slot = formula;
    made.count++;
  }
  return *slot;
}

static const struct formula *formula_of(struct term term) {
  struct sum sum = {0};
  sum_add(&sum, term);
  return sum_result(&sum);
}

const struct formula *formula_constant(int64_t value) {
  return formula_of((struct term){.coefficient = value});
}

const struct formula *formula_symbol(struct symbol *symbol) {
  return formula_of((struct term){1, 1, {symbol}});
}

const struct formula *formula_add(const struct formula *a, const struct formula *b) {
  struct sum sum = {.failed = !a || !b};
  for (int i = 0; a && b && i < a->count + b->count; i++)
    sum_add(&sum, i < a->count ? a->terms[i] : b->terms[i - a->count]);
  return sum_result(&sum);
}

const struct formula *formula_subtract(const struct formula *a, const struct formula *b) {
  return formula_add(a, formula_multiply(formula_constant(-1), b));
}

const struct formula *formula_plus(const struct formula *a, int64_t constant) {
  return formula_add(a, formula_constant(constant));
}

static void add_product(struct sum *sum, struct term a, const struct term *b) {
  sum->failed |= a.degree + b->degree > MAX_FACTORS ||
                 __builtin_mul_overflow(a.coefficient, b->coefficient, &a.coefficient);
  if (sum->failed)
    return;
  for (int i = 0; i < b->degree; i++) {
    int at = a.degree++;
    for (; at && a.factors[at - 1]->number > b->factors[i]->number; at--)
      a.factors[at] = a.factors[at - 1];
    a.factors[at] = b->factors[i];
  }
  sum_add(sum, a);
}

const struct formula *formula_multiply(const struct formula *a, const struct formula *b) {
  struct sum sum = {.failed = !a || !b};
  for (int i = 0; a && b && i < a->count; i++)
    for (int j = 0; j < b->count; j++)
      add_product(&sum, a->terms[i], &b->terms[j]);
  return sum_result(&sum);
}

static bool divide(int64_t a, char operation, int64_t b, int64_t *result) {
  if (b <= 0)
    return false;
  *result = operation == '/' ? a / b : a % b;
  return true;
}

/* Equal quotients are one symbol, so that they cancel. */
const struct formula *formula_divide(const struct formula *a, char operation,
                                     const struct formula *b) {
  static LIST(struct symbol *) quotients;
  int64_t left, right;
  if (!a || !b)
    return NULL;
  if (formula_is_constant(a, &left) && formula_is_constant(b, &right))
    return divide(left, operation, right, &left) ? formula_constant(left) : NULL;
  EACH (known, quotients)
    if ((*known)->operation == operation && formula_equal((*known)->left, a) &&
        formula_equal((*known)->right, b))
      return formula_symbol(*known);
  struct symbol *symbol = symbol_new("", SYMBOL_NUMBER, NULL);
  symbol->operation = operation, symbol->left = a, symbol->right = b;
  PUSH(quotients, symbol);
  return formula_symbol(symbol);
}

bool formula_is_constant(const struct formula *formula, int64_t *value) {
  if (!formula || (formula->count && formula->terms[0].degree))
    return false;
  *value = formula->count ? formula->terms[0].coefficient : 0;
  return true;
}

bool formula_equal(const struct formula *a, const struct formula *b) { return a && a == b; }

bool formula_offset(const struct formula *a, const struct formula *b, int64_t *offset) {
  return formula_is_constant(formula_subtract(a, b), offset);
}

struct symbol *formula_as_symbol(const struct formula *formula) {
  bool is_one = formula && formula->count == 1 && formula->terms[0].coefficient == 1 &&
                formula->terms[0].degree == 1;
  return is_one ? formula->terms[0].factors[0] : NULL;
}

bool formula_any(const struct formula *formula, bool (*test)(const struct symbol *, const void *),
                 const void *context) {
  for (int i = 0; formula && i < formula->count; i++)
    for (int j = 0; j < formula->terms[i].degree; j++) {
      const struct symbol *symbol = formula->terms[i].factors[j];
      if (test(symbol, context) || formula_any(symbol->left, test, context) ||
          formula_any(symbol->right, test, context))
        return true;
    }
  return false;
}

static bool is_symbol(const struct symbol *symbol, const void *other) { return symbol == other; }

bool formula_uses(const struct formula *formula, const struct symbol *symbol) {
  return formula_any(formula, is_symbol, symbol);
}

const struct formula *formula_slope(const struct formula *formula, const struct symbol *symbol) {
  struct sum sum = {.failed = !formula};
  for (int i = 0; formula && i < formula->count; i++) {
    const struct term *term = &formula->terms[i];
    struct term rest = {.coefficient = term->coefficient};
    for (int j = 0; j < term->degree; j++) {
      struct symbol *factor = term->factors[j];
      sum.failed |= formula_uses(factor->left, symbol) || formula_uses(factor->right, symbol);
      if (factor != symbol)
        rest.factors[rest.degree++] = factor;
    }
    sum.failed |= rest.degree < term->degree - 1;
    if (rest.degree < term->degree)
      sum_add(&sum, rest);
  }
  return sum_result(&sum);
}

int formula_sign(const struct formula *formula) {
  if (!formula || !formula->count)
    return 0;
  const struct term *first = formula->terms;
  for (int i = 1; i < formula->count && first[i].degree == first->degree; i++)
    if ((first[i].coefficient < 0) != (first->coefficient < 0))
      return 0;
  return first->coefficient < 0 ? -1 : 1;
}

void formula_mark_sizes(const struct formula *formula) {
  for (int i = 0; formula_sign(formula) && i < formula->count; i++)
    for (int j = 0;
         formula->terms[i].degree == formula->terms[0].degree && j < formula->terms[i].degree; j++)
      formula->terms[i].factors[j]->is_size = true;
}

/* Returns false if `b` is no factor of `a`. A constant is divided with the remainder dropped. */
static bool divide_term(struct term *a, const struct term *b) {
  int kept = 0, matched = 0;
  for (int i = 0; i < a->degree; i++)
    if (matched < b->degree && a->factors[i] == b->factors[matched])
      matched++;
    else
      a->factors[kept++] = a->factors[i];
  if (matched < b->degree || a->coefficient == INT64_MIN ||
      (a->degree && a->coefficient % b->coefficient))
    return false;
  a->degree = kept;
  a->coefficient /= b->coefficient;
  return a->coefficient;
}

const struct formula *formula_whole_part(const struct formula *a, const struct formula *b) {
  struct sum sum = {.failed = !a || !b || !b->count};
  for (int i = 0; !sum.failed && a && i < a->count; i++) {
    struct term term = a->terms[i];
    if (!divide_term(&term, b->terms))
      continue;
    sum_add(&sum, term);
    a = formula_subtract(a, formula_multiply(formula_of(term), b));
    i = -1;
  }
  return a ? sum_result(&sum) : NULL;
}

const struct formula *formula_quotient(const struct formula *a, const struct formula *b) {
  const struct formula *whole = formula_whole_part(a, b);
  return formula_equal(formula_multiply(whole, b), a) ? whole : NULL;
}

const struct formula *formula_map(const struct formula *formula,
                                  const struct formula *(*value_of)(struct symbol *, void *),
                                  void *context) {
  struct sum sum = {.failed = !formula};
  for (int i = 0; formula && i < formula->count; i++) {
    const struct formula *product = formula_constant(formula->terms[i].coefficient);
    for (int j = 0; j < formula->terms[i].degree; j++) {
      struct symbol *symbol = formula->terms[i].factors[j];
      product = formula_multiply(
          product,
          !symbol->operation
              ? value_of(symbol, context)
              : formula_divide(formula_map(symbol->left, value_of, context), symbol->operation,
                               formula_map(symbol->right, value_of, context)));
    }
    sum.failed |= !product;
    for (int j = 0; product && j < product->count; j++)
      sum_add(&sum, product->terms[j]);
  }
  return sum_result(&sum);
}

static const struct formula *replace_symbol(struct symbol *symbol, void *context) {
  const struct replacement *choice = context;
  return symbol == choice->symbol ? choice->value : formula_symbol(symbol);
}

const struct formula *formula_replace(const struct formula *formula, struct replacement choice) {
  return formula_uses(formula, choice.symbol) ? formula_map(formula, replace_symbol, &choice)
                                              : formula;
}
