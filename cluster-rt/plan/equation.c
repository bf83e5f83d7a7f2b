/* A depth-first search from the largest coefficient down. In a subscript such as i * n + j, the
 * smaller terms span less than the larger one's step, so each level has a candidate or two. */
#include "plan/equation.h"

#include <assert.h>
#include <string.h>

enum { MOST_STEPS = 4096 };

void equation_add(struct equation *equation, wide coefficient, int64_t first, int64_t last) {
  assert(first <= last);
  wide least = coefficient * (coefficient < 0 ? last : first);
  equation->low -= least;
  equation->high -= least;
  coefficient = coefficient < 0 ? -coefficient : coefficient;
  if (!coefficient || first == last)
    return;
  int at = 0;
  while (at < equation->count && equation->terms[at].coefficient > coefficient)
    at++;
  if (at == equation->count || equation->terms[at].coefficient != coefficient) {
    assert(equation->count < EQUATION_MAX_TERMS);
    memmove(equation->terms + at + 1, equation->terms + at,
            (equation->count++ - at) * sizeof *equation->terms);
    equation->terms[at].coefficient = coefficient;
    equation->terms[at].extent = 0;
  }
  equation->terms[at].extent += (wide)last - first;
}

struct search {
  const struct equation *equation;
  /* Of the terms from each one on: their largest sum, and the divisor of all their sums. */
  wide most[EQUATION_MAX_TERMS + 1], divisor[EQUATION_MAX_TERMS + 1];
  int steps;
};

static wide common_divisor(wide a, wide b) { return b ? common_divisor(b, a % b) : a; }

static bool solve(struct search *search, int term, wide low, wide high) {
  low = wide_max(low, 0);
  high = wide_min(high, search->most[term]);
  if (low > high || term == search->equation->count)
    return low <= high;
  assert(search->divisor[term] > 0);
  if (high / search->divisor[term] * search->divisor[term] < low)
    return false;
  wide coefficient = search->equation->terms[term].coefficient;
  wide first = (wide_max(low - search->most[term + 1], 0) + coefficient - 1) / coefficient;
  wide last = wide_min(high / coefficient, search->equation->terms[term].extent);
  for (wide x = first; x <= last; x++)
    if (++search->steps > MOST_STEPS ||
        solve(search, term + 1, low - x * coefficient, high - x * coefficient))
      return true;
  return false;
}

bool equation_may_hold(const struct equation *equation) {
  struct search search = {.equation = equation};
  for (int i = equation->count - 1; i >= 0; i--) {
    wide coefficient = equation->terms[i].coefficient;
    search.most[i] = search.most[i + 1] + coefficient * equation->terms[i].extent;
    search.divisor[i] = common_divisor(coefficient, search.divisor[i + 1]);
  }
  return solve(&search, 0, equation->low, equation->high);
}
