/* The bytes of one access, worked out case by case. One form for a whole share is too coarse where
 * a subscript wraps round, is clamped or guarded, or takes an index apart with / and %: rank 0's
 * (i + n - 1) % n would be every row. So the share is cut at the index where the behaviour changes,
 * and each part is evaluated afresh. Where no single index decides, the node's outcomes are tried
 * one by one. Every cut is sound, and with no budget left a case is evaluated as it stands. */
#include "plan/footprint.h"

#include "support/integers.h"
#include "support/memory.h"

#include <assert.h>
#include <stdlib.h>

enum { MOST_CASES = 96, MOST_DIGITS = 16, MOST_OUTCOMES = 8, MOST_PERIODS = 3 };

/* A gap in an index array's values that is under this fraction of their range gets no cases. */
enum { NEGLIGIBLE_GAP = 8 };

/* Part of an index or a constant counter: that leaf moves by `weight` for each of `count` values.
 */
struct digit {
  int64_t leaf; /* its variable in the whole share's forms */
  int64_t weight, count;
  int64_t skipped; /* how far cuts have moved the leaf's first value */
};

/* An EITHER is its operand number `value`; a REMAINDER's dividend has the quotient `value`; an
 * ELEMENT is `within` an interval. */
struct outcome {
  int64_t node, value;
  struct interval within;
};

struct assumptions {
  int digit_count, outcome_count;
  struct digit digits[MOST_DIGITS];
  struct outcome outcomes[MOST_OUTCOMES];
};

struct search {
  const struct acc_kernel *kernel;
  const struct binding *bindings;
  const struct form *whole;
  struct form *forms; /* of the case at hand */
  bool *needed;
  const struct acc_access *access;
  int64_t pointer, max_pieces;
  struct range limit;
  int budget;
  bool certain;
  struct ranges found;
};

static void explore(struct search *search, const struct assumptions *assumed);

static void add_form(struct search *search, const struct form *form) {
  bool exact = form->state == FORM_KNOWN && form->exact;
  struct ranges part = {0};
  if (form->state == FORM_UNKNOWN) {
    part = ranges_of(search->limit);
  } else if (form->state == FORM_KNOWN) {
    struct box box = form_box(form, search->pointer, search->access->bytes);
    part = box_ranges(box, search->limit, search->max_pieces, &exact);
  }
  search->certain &= exact || form->state == FORM_NEVER;
  ranges_add(&search->found, &part);
  ranges_free(&part);
}

static int64_t digit_variable(const struct search *search, int digit) {
  return search->kernel->node_count + digit;
}

/* The digit that is the form's only variable, or -1. */
static int sole_digit(const struct search *search, const struct form *form) {
  bool is_sole = form->state == FORM_KNOWN && form->term_count == 1;
  return is_sole && form->terms[0].variable >= search->kernel->node_count
             ? (int)(form->terms[0].variable - search->kernel->node_count)
             : -1;
}

static int64_t leaf_of(const struct search *search, int64_t number) {
  struct acc_node node = search->kernel->nodes[number];
  return node.operation == ACC_OP_INDEX ? footprint_loop_variable(node.a) : number;
}

static struct form leaf_form(const struct search *search, const struct assumptions *assumed,
                             int64_t number) {
  struct form form = form_constant(search->whole[number].constant);
  for (int d = 0; d < assumed->digit_count; d++) {
    const struct digit *digit = &assumed->digits[d];
    if (digit->leaf != leaf_of(search, number))
      continue;
    struct form part =
        form_index(digit_variable(search, d), digit->skipped, digit->weight, digit->count);
    form = form_add(number, &form, &part);
  }
  return form;
}

static bool has_digits(const struct assumptions *assumed, int64_t leaf) {
  for (int d = 0; d < assumed->digit_count; d++)
    if (assumed->digits[d].leaf == leaf)
      return true;
  return false;
}

/* Explores the digit's first `count` values, and then the rest. */
static bool cut(struct search *search, const struct assumptions *assumed, int digit,
                int64_t count) {
  assert(0 < count && count < assumed->digits[digit].count);
  struct assumptions part = *assumed;
  struct digit *own = &part.digits[digit];
  own->count = count;
  explore(search, &part);
  own->skipped += count * own->weight;
  own->count = assumed->digits[digit].count - count;
  explore(search, &part);
  return true;
}

/* Cuts where a form of one digit first crosses between `threshold` - 1 and `threshold`. */
static bool cut_at(struct search *search, const struct assumptions *assumed,
                   const struct form *form, int64_t threshold) {
  int digit = sole_digit(search, form);
  if (digit < 0 || form->low >= threshold || form->high < threshold)
    return false;
  int64_t step = form->terms[0].coefficient;
  assert(magnitude(step) > 0);
  int64_t before = step > 0 ? threshold - 1 - form->constant : form->constant - threshold;
  return cut(search, assumed, digit, before / magnitude(step) + 1);
}

/* A digit that runs through whole periods becomes two: which period, and where in it. */
static bool cut_into_periods(struct search *search, const struct assumptions *assumed,
                             const struct form *rest, int64_t divisor) {
  int digit = sole_digit(search, rest);
  if (digit < 0)
    return false;
  int64_t step = magnitude(rest->terms[0].coefficient), count = assumed->digits[digit].count;
  int64_t period = divisor / step, first = divide_down(rest->constant, divisor);
  int64_t boundary = (first + (rest->terms[0].coefficient > 0)) * divisor;
  bool aligned =
      magnitude(boundary - rest->constant) + (rest->terms[0].coefficient < 0) > divisor - step;
  if (divisor % step != 0 || !aligned || count < 2 * period || assumed->digit_count == MOST_DIGITS)
    return (divisor % step == 0 || rest->high - rest->low < MOST_PERIODS * divisor) &&
           cut_at(search, assumed, rest, boundary);
  assert(period > 0);
  if (count % period != 0)
    return cut(search, assumed, digit, count - count % period);
  struct assumptions part = *assumed;
  struct digit *own = &part.digits[digit];
  part.digits[part.digit_count++] =
      (struct digit){own->leaf, own->weight * period, count / period, 0};
  own->count = period;
  explore(search, &part);
  return true;
}

static bool try_outcomes(struct search *search, const struct assumptions *assumed, int64_t node,
                         int64_t first, int64_t last) {
  if (assumed->outcome_count == MOST_OUTCOMES)
    return false;
  struct assumptions part = *assumed;
  part.outcome_count++;
  for (int64_t value = first; value <= last; value++) {
    part.outcomes[assumed->outcome_count] = (struct outcome){.node = node, .value = value};
    explore(search, &part);
  }
  return true;
}

static bool split_division(struct search *search, const struct assumptions *assumed,
                           int64_t number) {
  struct acc_node node = search->kernel->nodes[number];
  const struct form *dividend = &search->forms[node.a], *divisor = &search->forms[node.b];
  if (dividend->state != FORM_KNOWN || !form_is_constant(divisor) || divisor->constant <= 0)
    return false;
  if (dividend->low < 0)
    return cut_at(search, assumed, dividend, 0);
  struct form rest = form_without_multiples(dividend, divisor->constant);
  if (rest.state != FORM_KNOWN ||
      divide_down(rest.low, divisor->constant) == divide_down(rest.high, divisor->constant))
    return false;
  int64_t first = dividend->low / divisor->constant, last = dividend->high / divisor->constant;
  return cut_into_periods(search, assumed, &rest, divisor->constant) ||
         (node.operation == ACC_OP_REMAINDER && last - first < MOST_PERIODS &&
          try_outcomes(search, assumed, number, first, last));
}

static struct form difference(const struct form *a, const struct form *b) {
  struct form minus_one = form_constant(-1), negated = form_multiply(0, b, &minus_one);
  return form_add(0, a, &negated);
}

/* Returns true if it has explored the case, in parts. */
static bool split(struct search *search, const struct assumptions *assumed, int64_t number) {
  struct acc_node node = search->kernel->nodes[number];
  if (node.operation == ACC_OP_DIVIDE || node.operation == ACC_OP_REMAINDER)
    return split_division(search, assumed, number);
  if (node.operation == ACC_OP_WHEN || node.operation == ACC_OP_UNSIGNED)
    return cut_at(search, assumed, &search->forms[node.a], 0);
  if (node.operation != ACC_OP_EITHER && node.operation != ACC_OP_MINIMUM &&
      node.operation != ACC_OP_MAXIMUM)
    return false;
  struct form apart = difference(&search->forms[node.a], &search->forms[node.b]);
  if (node.operation != ACC_OP_EITHER)
    return apart.high > 0 && cut_at(search, assumed, &apart, 0);
  /* Two values a constant apart are one strided form already. */
  return apart.state == FORM_KNOWN && !form_is_constant(&apart) &&
         try_outcomes(search, assumed, number, 0, 1);
}

static const struct outcome *outcome_of(const struct assumptions *assumed, int64_t node) {
  for (int i = 0; i < assumed->outcome_count; i++)
    if (assumed->outcomes[i].node == node)
      return &assumed->outcomes[i];
  return NULL;
}

static struct form assumed_form(const struct search *search, const struct outcome *outcome) {
  struct acc_node node = search->kernel->nodes[outcome->node];
  const struct form *a = &search->forms[node.a], *b = &search->forms[node.b];
  if (node.operation == ACC_OP_REMAINDER && form_is_constant(b))
    return form_remainder_given(outcome->node, a, b->constant, outcome->value);
  struct form form = node.operation == ACC_OP_EITHER
                         ? *(outcome->value ? b : a)
                         : footprint_operate(search->forms, outcome->node, node);
  form.exact = false;
  return form;
}

static bool split_spread(struct search *search, const struct assumptions *assumed, int64_t node,
                         struct spread spread) {
  const struct interval *parts = spread.parts;
  if (spread.count < 2 || assumed->outcome_count == MOST_OUTCOMES ||
      ((wide)parts[1].low - parts[0].high) * NEGLIGIBLE_GAP < (wide)parts[1].high - parts[0].low)
    return false;
  struct assumptions part = *assumed;
  part.outcome_count++;
  for (int i = 0; i < spread.count; i++) {
    part.outcomes[assumed->outcome_count] = (struct outcome){.node = node, .within = parts[i]};
    explore(search, &part);
  }
  return true;
}

/* Sets an ELEMENT's form, or returns true if it has explored the case, in parts. */
static bool explore_element(struct search *search, const struct assumptions *assumed,
                            int64_t number, bool may_split) {
  struct acc_node node = search->kernel->nodes[number];
  struct spread spread = indices_spread(search->bindings, node, &search->forms[node.a]);
  const struct outcome *outcome = outcome_of(assumed, number);
  if (!outcome && may_split && split_spread(search, assumed, number, spread))
    return true;
  struct form *form = &search->forms[number];
  *form = indices_form(number, spread);
  if (outcome && form->state == FORM_KNOWN) {
    int64_t low = larger(form->low, outcome->within.low);
    int64_t high = smaller(form->high, outcome->within.high);
    *form = low <= high ? form_interval(number, low, high) : (struct form){.state = FORM_NEVER};
  }
  return false;
}

static void explore(struct search *search, const struct assumptions *assumed) {
  bool may_split = search->budget-- > 0;
  for (int64_t i = 0; i <= search->access->offset; i++) {
    if (!search->needed[i])
      continue;
    struct acc_node node = search->kernel->nodes[i];
    if (node.operation == ACC_OP_ELEMENT && search->forms[node.a].state == FORM_KNOWN) {
      if (explore_element(search, assumed, i, may_split))
        return;
      continue;
    }
    const struct outcome *outcome = outcome_of(assumed, i);
    if (has_digits(assumed, leaf_of(search, i)))
      search->forms[i] = leaf_form(search, assumed, i);
    else if (footprint_operand_count(node) == 0)
      search->forms[i] = search->whole[i];
    else if (outcome)
      search->forms[i] = assumed_form(search, outcome);
    else if (may_split && split(search, assumed, i))
      return;
    else if (node.operation == ACC_OP_WHEN && search->forms[node.a].state != FORM_NEVER)
      search->forms[i] = form_narrow(i, &search->forms[node.a], &search->forms[node.b]);
    else
      search->forms[i] = footprint_operate(search->forms, i, node);
  }
  add_form(search, &search->forms[search->access->offset]);
}

static bool may_be_split(struct acc_node node, const struct form *form) {
  bool has_cases = node.operation == ACC_OP_EITHER || node.operation == ACC_OP_WHEN ||
                   node.operation == ACC_OP_UNSIGNED || node.operation == ACC_OP_ELEMENT ||
                   (node.operation >= ACC_OP_DIVIDE && node.operation <= ACC_OP_MAXIMUM);
  return has_cases && form->state != FORM_NEVER && !(form->state == FORM_KNOWN && form->exact);
}

/* Finds the nodes under the access, and the leaves among them. False if none of them has cases. */
static bool prepare(struct search *search, struct assumptions *assumed) {
  bool any = false;
  search->needed[search->access->offset] = true;
  for (int64_t i = search->access->offset; i >= 0; i--) {
    if (!search->needed[i])
      continue;
    struct acc_node node = search->kernel->nodes[i];
    const struct form *form = &search->whole[i];
    int operands = footprint_operand_count(node);
    if (operands > 0)
      search->needed[node.a] = true;
    if (operands > 1)
      search->needed[node.b] = true;
    any |= may_be_split(node, form);
    bool is_leaf = (node.operation == ACC_OP_INDEX || node.operation == ACC_OP_COUNTER) &&
                   form->state == FORM_KNOWN && form->exact && form->term_count == 1;
    if (is_leaf && !has_digits(assumed, leaf_of(search, i)) && assumed->digit_count < MOST_DIGITS)
      assumed->digits[assumed->digit_count++] = (struct digit){
          leaf_of(search, i), form->terms[0].coefficient, form->terms[0].extent + 1, 0};
  }
  return any;
}

struct ranges footprint_ranges(const struct acc_kernel *kernel, const struct binding *bindings,
                               const struct form *forms, const struct acc_access *access,
                               int64_t pointer, struct range limit, int64_t max_pieces,
                               bool *certain) {
  struct search search = {.kernel = kernel,
                          .bindings = bindings,
                          .whole = forms,
                          .access = access,
                          .pointer = pointer,
                          .max_pieces = max_pieces,
                          .limit = limit,
                          .budget = MOST_CASES,
                          .certain = (access->flags & ACC_ALWAYS) != 0};
  const struct form *form = &forms[access->offset];
  struct assumptions assumed = {0};
  if (access->bytes <= 0 || form->state == FORM_NEVER) {
    *certain = false;
    return search.found;
  }
  if (!form->exact)
    search.needed = allocate(access->offset + 1, sizeof *search.needed);
  if (search.needed && prepare(&search, &assumed)) {
    search.forms = allocate_raw((access->offset + 1) * sizeof *search.forms);
    explore(&search, &assumed);
  } else {
    add_form(&search, form);
  }
  free(search.needed);
  free(search.forms);
  *certain = search.certain;
  return search.found;
}
