#include "plan/form.h"

#include "support/integers.h"

#include <assert.h>

static bool is_bounded(wide value) { return -FORM_LIMIT < value && value < FORM_LIMIT; }
static bool is_known(const struct form *form) { return form->state == FORM_KNOWN; }
bool form_is_constant(const struct form *form) { return is_known(form) && !form->term_count; }

/* The step between a known form's values; 0 for a constant. */
static int64_t spacing(const struct form *form) {
  int64_t step = 0;
  for (int i = 0; i < form->term_count; i++)
    step = greatest_divisor(step, form->terms[i].coefficient);
  return step;
}

struct form form_unknown(void) {
  return (struct form){.state = FORM_UNKNOWN, .low = -FORM_LIMIT, .high = FORM_LIMIT};
}

static struct form constant(wide value, bool exact) {
  if (!is_bounded(value))
    return form_unknown();
  int64_t narrow = (int64_t)value;
  return (struct form){.exact = exact, .low = narrow, .high = narrow, .constant = narrow};
}

struct form form_constant(int64_t value) { return constant(value, true); }

/* Appends a term for a variable that the form lacks, or makes the form unknown. */
static void add_term(struct form *form, int64_t variable, wide coefficient, wide extent) {
  if (!is_known(form) || !coefficient || !extent)
    return;
  bool fits = is_bounded(coefficient) && is_bounded(extent / 2);
  wide span = fits ? coefficient * extent : 0;
  if (!fits || !is_bounded(span + (span < 0 ? form->low : form->high))) {
    *form = form_unknown();
    return;
  }
  assert(form->term_count < BOX_MAX_AXES);
  *(span < 0 ? &form->low : &form->high) += (int64_t)span;
  form->terms[form->term_count++] = (struct term){variable, (int64_t)coefficient, (int64_t)extent};
}

/* Some of low, low + step, ... high. */
static struct form stepped(int64_t variable, wide low, wide high, int64_t step) {
  struct form form = form_unknown();
  if (is_bounded(low) && is_bounded(high)) {
    form = constant(low, false);
    add_term(&form, variable, step, step ? (high - low) / step : 0);
  } else if (is_bounded(low)) {
    form.low = (int64_t)low;
  } else if (is_bounded(high)) {
    form.high = (int64_t)high;
  }
  return form;
}

static struct form interval(int64_t variable, wide low, wide high) {
  return stepped(variable, low, high, 1);
}

struct form form_interval(int64_t variable, int64_t low, int64_t high) {
  return interval(variable, low, high);
}

struct box form_box(const struct form *form, int64_t origin, int64_t bytes) {
  struct box box = {origin + form->low, bytes, form->term_count, {{0}}};
  for (int i = 0; i < form->term_count; i++)
    box.axes[i] =
        (struct box_axis){magnitude(form->terms[i].coefficient), form->terms[i].extent + 1};
  return box;
}

struct form form_index(int64_t variable, int64_t first, int64_t step, int64_t count) {
  if (count <= 0)
    return (struct form){.state = FORM_NEVER};
  struct form form = form_constant(first);
  add_term(&form, variable, step, count - 1);
  return form;
}

struct form form_counter(int64_t variable, const struct form *count) {
  if (count->high <= 0)
    return (struct form){.state = FORM_NEVER};
  struct form form = interval(variable, 0, is_bounded(count->high) ? count->high - 1 : FORM_LIMIT);
  form.exact = form_is_constant(count) && count->exact;
  return form;
}

int64_t form_coefficient(const struct form *form, int64_t variable) {
  for (int i = 0; i < form->term_count; i++)
    if (form->terms[i].variable == variable)
      return form->terms[i].coefficient;
  return 0;
}

struct form form_add(int64_t variable, const struct form *a, const struct form *b) {
  if (!is_known(a) || !is_known(b))
    return form_unknown();
  if (a->term_count + b->term_count > BOX_MAX_AXES)
    return stepped(variable, a->low + b->low, a->high + b->high,
                   greatest_divisor(spacing(a), spacing(b)));
  struct form sum = constant(a->constant + b->constant, a->exact && b->exact);
  for (const struct term *term = a->terms; term < a->terms + a->term_count; term++)
    add_term(&sum, term->variable, term->coefficient + form_coefficient(b, term->variable),
             term->extent);
  for (const struct term *term = b->terms; term < b->terms + b->term_count; term++)
    if (!form_coefficient(a, term->variable))
      add_term(&sum, term->variable, term->coefficient, term->extent);
  return sum;
}

static struct form scale(const struct form *form, const struct form *factor) {
  if (!is_known(form))
    return factor->constant ? form_unknown() : constant(0, false);
  wide by = factor->constant;
  struct form product = constant(form->constant * by, form->exact && factor->exact);
  for (const struct term *term = form->terms; term < form->terms + form->term_count; term++)
    add_term(&product, term->variable, term->coefficient * by, term->extent);
  return product;
}

/* The interval between the extremes of four corner values. */
static struct form corners(int64_t variable, wide a, wide b, wide c, wide d) {
  return interval(variable, wide_min(wide_min(a, b), wide_min(c, d)),
                  wide_max(wide_max(a, b), wide_max(c, d)));
}

struct form form_multiply(int64_t variable, const struct form *a, const struct form *b) {
  if (form_is_constant(a) || form_is_constant(b))
    return form_is_constant(b) ? scale(a, b) : scale(b, a);
  if (!is_known(a) || !is_known(b))
    return form_unknown();
  return corners(variable, (wide)a->low * b->low, (wide)a->low * b->high, (wide)a->high * b->low,
                 (wide)a->high * b->high);
}

/* Whether dividing by a positive constant rounds every value of the form alike. */
static bool divides_evenly(const struct form *form, int64_t divisor) {
  assert(divisor > 0);
  return spacing(form) % divisor == 0 && (form->low >= 0 || form->constant % divisor == 0);
}

struct form form_without_multiples(const struct form *form, int64_t divisor) {
  struct form rest = constant(form->constant, form->exact);
  for (const struct term *term = form->terms; term < form->terms + form->term_count; term++)
    if (term->coefficient % divisor != 0)
      add_term(&rest, term->variable, term->coefficient, term->extent);
  return rest;
}

/* Whether the form is a multiple of the divisor plus a `rest` that stays within one period. */
static bool separates(const struct form *form, const struct form *divisor, struct form *rest) {
  if (!is_known(form) || form->low < 0 || !form_is_constant(divisor) || divisor->constant <= 0)
    return false;
  *rest = form_without_multiples(form, divisor->constant);
  return is_known(rest) &&
         divide_down(rest->low, divisor->constant) == divide_down(rest->high, divisor->constant);
}

struct form form_divide(int64_t variable, const struct form *a, const struct form *b) {
  if (!is_known(a))
    return form_unknown();
  if (!is_known(b) || (b->low <= 0 && b->high >= 0)) {
    int64_t most = larger(magnitude(a->low), magnitude(a->high));
    return interval(variable, -most, most);
  }
  if (form_is_constant(a) && form_is_constant(b))
    return constant(a->constant / b->constant, a->exact && b->exact);
  struct form rest;
  bool separate = separates(a, b, &rest);
  if (!separate && (!form_is_constant(b) || b->constant < 0 || !divides_evenly(a, b->constant)))
    return corners(variable, a->low / b->low, a->low / b->high, a->high / b->low,
                   a->high / b->high);
  struct form quotient =
      constant(separate ? divide_down(rest.low, b->constant) : a->constant / b->constant,
               a->exact && b->exact);
  for (const struct term *term = a->terms; term < a->terms + a->term_count; term++)
    if (term->coefficient % b->constant == 0)
      add_term(&quotient, term->variable, term->coefficient / b->constant, term->extent);
  return quotient;
}

static struct form shift(const struct form *form, wide by, bool exact) {
  struct form offset = constant(by, exact), moved = *form;
  if (!is_known(&offset) || !is_bounded(form->low + by) || !is_bounded(form->high + by))
    return form_unknown();
  moved.exact = form->exact && exact;
  moved.constant += offset.constant;
  moved.low += offset.constant;
  moved.high += offset.constant;
  return moved;
}

struct form form_remainder(int64_t variable, const struct form *a, const struct form *b) {
  if (is_known(a) && form_is_constant(b) && b->constant &&
      a->low / b->constant == a->high / b->constant)
    return shift(a, -(a->low / b->constant * b->constant), b->exact);
  struct form rest;
  if (separates(a, b, &rest))
    return shift(&rest, -(wide)divide_down(rest.low, b->constant) * b->constant, b->exact);
  int64_t most = is_known(b) ? larger(0, larger(-b->low, b->high) - 1) : FORM_LIMIT;
  return interval(variable, larger(-most, smaller(a->low, 0)), smaller(most, larger(a->high, 0)));
}

struct form form_remainder_given(int64_t variable, const struct form *a, int64_t divisor,
                                 int64_t quotient) {
  wide start = (wide)quotient * divisor;
  wide low = wide_max(a->low - start, 0), high = wide_min(a->high - start, divisor - 1);
  return a->state == FORM_NEVER || low > high ? (struct form){.state = FORM_NEVER}
                                              : interval(variable, low, high);
}

/* How many times the form contains all of the other's terms; 0 if it does not. */
static int64_t multiple_of(const struct form *form, const struct form *other) {
  int64_t times = form_coefficient(form, other->terms[0].variable) / other->terms[0].coefficient;
  for (const struct term *term = other->terms; term < other->terms + other->term_count; term++)
    if (form_coefficient(form, term->variable) != (wide)times * term->coefficient)
      return 0;
  return times;
}

struct form form_when(const struct form *a, const struct form *b) {
  if (a->high < 0)
    return (struct form){.state = FORM_NEVER};
  struct form value = *b;
  value.exact = b->exact && a->exact && a->low >= 0;
  return value;
}

struct form form_narrow(int64_t variable, const struct form *a, const struct form *b) {
  struct form value = form_when(a, b);
  int64_t times = a->low < 0 && a->high >= 0 && is_known(a) && is_known(b) ? multiple_of(b, a) : 0;
  if (!times)
    return value;
  /* b is times * a plus the rest, and a is now only its values from 0 up. */
  int64_t step = spacing(a);
  struct form by = form_constant(times), less = form_constant(-times), removed = scale(a, &less);
  struct form passing = stepped(variable, a->high % step, a->high, step),
              added = scale(&passing, &by);
  struct form rest = constant(b->constant + removed.constant, false);
  for (const struct term *term = b->terms; term < b->terms + b->term_count; term++)
    if (!form_coefficient(a, term->variable))
      add_term(&rest, term->variable, term->coefficient, term->extent);
  return is_known(&removed) ? form_add(variable, &rest, &added) : value;
}

/* Two forms as the terms that they share, and what is left of each. */
struct factored {
  struct form shared, a, b;
};

static struct form without_terms_of(const struct form *form, const struct form *shared) {
  struct form rest = constant(form->constant, false);
  for (const struct term *term = form->terms; term < form->terms + form->term_count; term++)
    if (!form_coefficient(shared, term->variable))
      add_term(&rest, term->variable, term->coefficient, term->extent);
  return rest;
}

static struct factored factor(const struct form *a, const struct form *b) {
  struct factored parts = {constant(0, false), *a, *b};
  if (!is_known(a) || !is_known(b))
    return parts;
  for (const struct term *term = a->terms; term < a->terms + a->term_count; term++)
    if (form_coefficient(b, term->variable) == term->coefficient)
      add_term(&parts.shared, term->variable, term->coefficient, term->extent);
  parts.a = without_terms_of(a, &parts.shared);
  parts.b = without_terms_of(b, &parts.shared);
  return parts;
}

static struct form rejoin(int64_t variable, const struct factored *parts, struct form rest) {
  return form_is_constant(&parts->shared) ? rest : form_add(variable, &parts->shared, &rest);
}

/* A value from low to high that is one of the two rests' values. */
static struct form one_of(int64_t variable, const struct factored *parts, int64_t low,
                          int64_t high) {
  const struct form *a = &parts->a, *b = &parts->b;
  int64_t step = 1;
  if (is_known(a) && is_known(b))
    step = greatest_divisor(greatest_divisor(spacing(a), spacing(b)), a->constant - b->constant);
  return rejoin(variable, parts, stepped(variable, low, high, step));
}

struct form form_between(int64_t variable, const struct form *a, const struct form *b) {
  struct factored parts = factor(a, b);
  return rejoin(variable, &parts,
                interval(variable, parts.a.low, larger(parts.a.low, parts.b.high)));
}

struct form form_either(int64_t variable, const struct form *a, const struct form *b) {
  if (a->state == FORM_NEVER || b->state == FORM_NEVER) {
    struct form other = a->state == FORM_NEVER ? *b : *a;
    other.exact = false;
    return other;
  }
  struct factored parts = factor(a, b);
  return one_of(variable, &parts, smaller(parts.a.low, parts.b.low),
                larger(parts.a.high, parts.b.high));
}

static bool never_above(const struct form *a, const struct form *b) {
  return is_bounded(a->high) && is_bounded(b->low) && a->high <= b->low;
}

/* The loser's counters still decide whether the access happens, so its exactness counts too. */
static struct form winner(const struct form *won, const struct form *lost) {
  struct form form = *won;
  form.exact = won->exact && lost->exact;
  return form;
}

struct form form_minimum(int64_t variable, const struct form *a, const struct form *b) {
  struct factored parts = factor(a, b);
  if (never_above(&parts.a, &parts.b))
    return winner(a, b);
  if (never_above(&parts.b, &parts.a))
    return winner(b, a);
  return one_of(variable, &parts, smaller(parts.a.low, parts.b.low),
                smaller(parts.a.high, parts.b.high));
}

struct form form_maximum(int64_t variable, const struct form *a, const struct form *b) {
  struct factored parts = factor(a, b);
  if (never_above(&parts.a, &parts.b))
    return winner(b, a);
  if (never_above(&parts.b, &parts.a))
    return winner(a, b);
  return one_of(variable, &parts, larger(parts.a.low, parts.b.low),
                larger(parts.a.high, parts.b.high));
}

static wide periods_below(wide value, wide period) { return value / period - (value % period < 0); }

struct form form_wrap(int64_t variable, const struct form *a, int64_t bits, bool with_sign) {
  assert(bits > 0);
  wide period = (wide)1 << smaller(bits, 100), least = with_sign ? -period / 2 : 0;
  wide periods = periods_below(a->low - least, period);
  if (is_known(a) && periods == periods_below(a->high - least, period))
    return shift(a, -periods * period, true);
  return interval(variable, least, least + period - 1);
}
