/* The advisor's polynomials and inequalities against arithmetic on numbers. */
#include "unit.h"

#include "algebra.h"
#include "algebra/inequalities.h"

#include <stdlib.h>

enum { SYMBOLS = 3, REACH = 5 };
static struct symbol *symbols[SYMBOLS];

struct expression {
  const struct formula *formula;
  int64_t value;
};

static int make_symbols(void **state) {
  (void)state;
  for (int i = 0; i < SYMBOLS; i++)
    symbols[i] = symbol_new("x", SYMBOL_NUMBER, NULL);
  return 0;
}

static void pick_values(uint64_t *seed) {
  for (int i = 0; i < SYMBOLS; i++)
    symbols[i]->value = pick(seed, -9, 9);
}

static struct expression any_expression(uint64_t *seed, int depth) {
  int64_t constant = pick(seed, -4, 4), divisor = pick(seed, 2, 4);
  struct symbol *symbol = symbols[pick(seed, 0, SYMBOLS - 1)];
  if (!depth)
    return pick(seed, 0, 2) ? (struct expression){formula_symbol(symbol), symbol->value}
                            : (struct expression){formula_constant(constant), constant};
  struct expression a = any_expression(seed, depth - 1), b = any_expression(seed, depth - 1);
  switch (pick(seed, 0, 7)) {
  case 0:
    return (struct expression){formula_divide(a.formula, '/', formula_constant(divisor)),
                               a.value / divisor};
  case 1:
    return (struct expression){formula_divide(a.formula, '%', formula_constant(divisor)),
                               a.value % divisor};
  case 2:
  case 3:
    return (struct expression){formula_multiply(a.formula, b.formula), a.value * b.value};
  case 4:
  case 5:
    return (struct expression){formula_subtract(a.formula, b.formula), a.value - b.value};
  default:
    return (struct expression){formula_add(a.formula, b.formula), a.value + b.value};
  }
}

TEST(a_formula_has_the_value_of_the_expression_that_made_it) {
  uint64_t seed = 1;
  int known = 0;
  for (int round = 0; round < 3000; round++) {
    pick_values(&seed);
    struct expression expression = any_expression(&seed, 3);
    if (!expression.formula)
      continue;
    assert_int_equal(evaluate(expression.formula), expression.value);
    known++;
  }
  assert_true(known > 2900);
}

TEST(equal_polynomials_are_equal_formulas) {
  uint64_t seed = 2;
  for (int round = 0; round < 2000; round++) {
    const struct formula *a = any_expression(&seed, 1).formula;
    const struct formula *b = any_expression(&seed, 1).formula;
    const struct formula *c = any_expression(&seed, 1).formula;
    const struct formula *product = formula_multiply(a, formula_add(b, c));
    assert_true(
        formula_equal(product, formula_add(formula_multiply(c, a), formula_multiply(a, b))));
    assert_false(formula_equal(product, formula_plus(product, 1)));
    if (a->count)
      assert_true(formula_equal(formula_whole_part(product, a), formula_add(b, c)));
  }
}

TEST(a_slope_and_a_replacement_agree_with_changing_the_symbol) {
  uint64_t seed = 3;
  int slopes = 0;
  for (int round = 0; round < 3000; round++) {
    pick_values(&seed);
    const struct formula *formula = any_expression(&seed, 2).formula;
    struct expression other = any_expression(&seed, 0);
    const struct formula *slope = formula_slope(formula, symbols[0]);
    int64_t before = evaluate(formula), change = other.value - symbols[0]->value;
    int64_t replaced =
        evaluate(formula_replace(formula, (struct replacement){symbols[0], other.formula}));
    symbols[0]->value = other.value;
    assert_int_equal(evaluate(formula), replaced);
    if (slope)
      assert_int_equal(replaced, before + evaluate(slope) * change);
    slopes += slope && slope->count;
  }
  assert_true(slopes > 500);
}

TEST(what_overflows_is_unknown) {
  const struct formula *large = formula_constant(INT64_MAX), *power = formula_constant(1);
  assert_null(formula_plus(large, 1));
  assert_null(formula_multiply(large, formula_constant(2)));
  assert_null(formula_divide(large, '/', formula_constant(0)));
  for (int i = 0; i <= MAX_FACTORS; i++)
    power = formula_multiply(power, formula_symbol(symbols[0]));
  assert_null(power);
}

static bool has_solution(inequalities given, int symbol) {
  if (symbol == SYMBOLS) {
    EACH (formula, given)
      if (evaluate(*formula) < 0)
        return false;
    return true;
  }
  for (symbols[symbol]->value = -REACH; symbols[symbol]->value <= REACH; symbols[symbol]->value++)
    if (has_solution(given, symbol + 1))
      return true;
  return false;
}

TEST(a_contradiction_has_no_solution_and_most_are_found) {
  uint64_t seed = 4;
  int impossible = 0, found = 0;
  for (int round = 0; round < 2000; round++) {
    inequalities given = {0};
    for (int i = 0; i < 5; i++)
      PUSH(given, formula_plus(any_expression(&seed, 1).formula, pick(&seed, -3, 1)));
    bool is_possible = has_solution(given, 0);
    for (size_t i = 0, count = given.count; i < count; i++)
      inequalities_define(&given, given.items[i]);
    bool is_contradictory = inequalities_contradict(given);
    assert_false(is_contradictory && is_possible);
    impossible += !is_possible, found += is_contradictory;
    pool_free(given.items);
  }
  assert_true(impossible > 500 && found * 4 > impossible * 3);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_formula_has_the_value_of_the_expression_that_made_it),
      cmocka_unit_test(equal_polynomials_are_equal_formulas),
      cmocka_unit_test(a_slope_and_a_replacement_agree_with_changing_the_symbol),
      cmocka_unit_test(what_overflows_is_unknown),
      cmocka_unit_test(a_contradiction_has_no_solution_and_most_are_found)};
  return cmocka_run_group_tests(tests, make_symbols, NULL);
}
