/* Tries every expression of a small grammar, simplest first. The grammar is kept small because two
 * or three samples fit almost any rich one. */
#include "input/fit.h"

#include "base/text.h"
#include "support/integers.h"

#include <inttypes.h>

enum {
  MAX_OFFSET = 3,
  MAX_SCALE = 4,
  SMALL_CONSTANT = 16, /* up to here, a constant is likelier than an expression that equals it */
  LARGE_CONSTANT_COST = 12,
  MAX_VARIABLES = 48,
};

struct term {
  const char *text;
  wide *values; /* one a sample */
};

struct search {
  const struct sample *samples;
  size_t count;
  int most_cost;
  struct choice {
    const char *text;
    int cost;
  } best, rival;
};

static void offer(struct search *search, struct choice choice) {
  if (choice.cost > search->most_cost)
    return;
  if (!search->best.text || choice.cost < search->best.cost)
    search->rival = search->best, search->best = choice;
  else if (!search->rival.text || choice.cost < search->rival.cost)
    search->rival = choice;
}

static wide combine(wide a, char operation, wide b) {
  switch (operation) {
  case '+':
    return a + b;
  case '-':
    return a - b;
  case '*':
    return a * b;
  case '/':
    return b ? a / b : 0;
  case 'r': /* all but the last of a rows of b */
    return (a - 1) * b;
  case 'n':
    return -a;
  default:
    return a;
  }
}

static const char *spell(struct term a, char operation, struct term b) {
  if (operation == 'r')
    return text_format("(%s - 1) * %s", a.text, b.text);
  if (!b.text)
    return text_format("%s%s", operation == 'n' ? "-" : "", a.text);
  return text_format("%s %c %s", a.text, operation, b.text);
}

static void try(struct search *search, struct term a, char operation, struct term b, int cost) {
  wide offset = 0;
  for (size_t i = 0; i < search->count; i++) {
    wide own = search->samples[i].value - combine(a.values[i], operation, b.text ? b.values[i] : 0);
    if ((i && own != offset) || own > MAX_OFFSET || own < -MAX_OFFSET)
      return;
    offset = own;
  }
  const char *text = spell(a, operation, b);
  if (offset)
    text = text_format("%s %c %" PRId64, text, offset < 0 ? '-' : '+', magnitude((int64_t)offset));
  offer(search, (struct choice){text, cost + !!offset});
}

static struct term constant_term(const struct search *search, int value) {
  struct term term = {text_format("%d", value), pool_allocate(search->count, sizeof(wide))};
  for (size_t i = 0; i < search->count; i++)
    term.values[i] = value;
  return term;
}

static bool variable_term(const struct search *search, const char *name, struct term *term) {
  *term = (struct term){name, pool_allocate(search->count, sizeof(wide))};
  for (size_t i = 0; i < search->count; i++) {
    const struct sample *sample = &search->samples[i];
    int64_t value;
    if (!sample->visit || !visit_value(sample->visit, sample->array, name, &value))
      return false;
    term->values[i] = value;
  }
  return !text_is(name, "argc");
}

/* Whether the variable is large enough for an expression in it to say more than a constant. */
static bool is_size(const struct search *search, struct term term) {
  for (size_t i = 0; i < search->count; i++)
    if (term.values[i] > MAX_OFFSET)
      return true;
  return false;
}

static void try_variables(struct search *search, const struct statement *at) {
  LIST(struct term) sizes = {0};
  EACH (variable, at->scope) {
    struct term term;
    if (!(*variable)->is_integer || !variable_term(search, (*variable)->name, &term))
      continue;
    try(search, term, 0, (struct term){0}, 1);
    try(search, term, 'n', (struct term){0}, 1);
    if (is_size(search, term) && sizes.count < MAX_VARIABLES)
      PUSH(sizes, term);
  }
  EACH (a, sizes) {
    for (int scale = 2; scale <= MAX_SCALE; scale++) {
      try(search, constant_term(search, scale), '*', *a, 3);
      try(search, *a, '/', constant_term(search, scale), 3);
    }
    EACH (b, sizes)
      for (const char *operation = a < b ? "-r+*" : a == b ? "r*" : "-r"; *operation; operation++)
        try(search, *a, *operation, *b, *operation == 'r' ? 7 : 5);
  }
}

struct fit fit_values(const struct statement *at, const struct sample *samples, size_t count) {
  struct search search = {samples, count, .most_cost = LARGE_CONSTANT_COST};
  bool is_constant = count;
  for (size_t i = 1; i < count; i++)
    is_constant &= samples[i].value == samples[0].value;
  const char *constant = is_constant ? text_format("%" PRId64, samples[0].value) : NULL;
  bool is_small = is_constant && magnitude(samples[0].value) <= SMALL_CONSTANT;
  if (is_constant)
    offer(&search, (struct choice){constant, is_small ? 0 : LARGE_CONSTANT_COST});
  if (is_small)
    search.most_cost = 1;
  if (count)
    try_variables(&search, at);
  struct fit fit = {search.best.text, .is_constant = constant && search.best.text == constant};
  if (search.rival.text)
    fit.doubt = text_format("'%s' fits as well as '%s'; a run in which they differ would decide",
                            search.rival.text, search.best.text);
  return fit;
}
