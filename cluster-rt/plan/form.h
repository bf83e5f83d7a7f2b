/* The value of one footprint node over a set of iterations: a constant plus multiples of variables
 * that each run from 0 to an extent. A variable is a loop's index, an inner counter, or stands for
 * a result that is not affine. So an interval keeps its stride when it is scaled, and the row in
 * a[row[i]][j] does not blur the columns. */
#ifndef ACCCLUSTER_PLAN_FORM_H
#define ACCCLUSTER_PLAN_FORM_H

#include "support/box.h"

/* Larger magnitudes count as unbounded, so that sums of a few bounds cannot overflow. */
#define FORM_LIMIT ((int64_t)1 << 60)

enum form_state {
  FORM_KNOWN,
  FORM_UNKNOWN, /* unbounded on at least one side; only `low` and `high` mean anything */
  FORM_NEVER,   /* inside a loop that does not run */
};

struct term {
  int64_t variable, coefficient, extent;
};

struct form {
  enum form_state state;
  bool exact;        /* every combination of its variables' values occurs */
  int64_t low, high; /* inclusive; -FORM_LIMIT and FORM_LIMIT mean no bound */
  int64_t constant;
  int term_count;
  struct term terms[BOX_MAX_AXES];
};

int64_t form_coefficient(const struct form *form, int64_t variable); /* 0 if it has none */

bool form_is_constant(const struct form *form);
/* A known form's constant, and its terms whose coefficients the divisor does not divide. */
struct form form_without_multiples(const struct form *form, int64_t divisor);
/* The `bytes` at each of a known form's values, counted from `origin`. */
struct box form_box(const struct form *form, int64_t origin, int64_t bytes);

/* Each `variable` is a name not used before, which the result takes if it needs a new one. */
struct form form_constant(int64_t value);
struct form form_unknown(void);
struct form form_interval(int64_t variable, int64_t low, int64_t high); /* some of those values */
struct form form_index(int64_t variable, int64_t first, int64_t step, int64_t count);
struct form form_counter(int64_t variable, const struct form *count);
struct form form_add(int64_t variable, const struct form *a, const struct form *b);
struct form form_multiply(int64_t variable, const struct form *a, const struct form *b);
struct form form_divide(int64_t variable, const struct form *a, const struct form *b);
struct form form_remainder(int64_t variable, const struct form *a, const struct form *b);
/* For those values of `a` that have this quotient. */
struct form form_remainder_given(int64_t variable, const struct form *a, int64_t divisor,
                                 int64_t quotient);
/* Both are `b` where `a` is not negative. The first keeps b's variables, which dependence tests
 * need; the second may trade them for a tighter range. */
struct form form_when(const struct form *a, const struct form *b);
struct form form_narrow(int64_t variable, const struct form *a, const struct form *b);
struct form form_between(int64_t variable, const struct form *a, const struct form *b);
struct form form_either(int64_t variable, const struct form *a, const struct form *b);
struct form form_minimum(int64_t variable, const struct form *a, const struct form *b);
struct form form_maximum(int64_t variable, const struct form *a, const struct form *b);
struct form form_wrap(int64_t variable, const struct form *a, int64_t bits, bool with_sign);

#endif
