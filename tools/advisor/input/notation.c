#include "input/notation.h"

#include "base/text.h"
#include "support/integers.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

struct reader {
  const struct token *at, *end;
  resolver *resolve;
  void *context;
};

bool token_is_integer_type(const struct token *token) {
  return token_is(token, "int long unsigned signed size_t ssize_t ptrdiff_t int32_t int64_t "
                         "uint32_t uint64_t intptr_t");
}

static bool take(struct reader *reader, const char *words) {
  bool found = reader->at < reader->end && token_is(reader->at, words);
  reader->at += found;
  return found;
}

static const struct formula *read_inside(struct reader *reader) {
  struct phrase inside = token_inside(reader->at);
  reader->at = token_skip(reader->at);
  return formula_read(inside, reader->resolve, reader->context);
}

static const struct formula *read_number(struct reader *reader) {
  const char *text = (reader->at++)->text;
  char *end;
  errno = 0;
  int64_t value = strtoll(text, &end, 0);
  return end > text && !errno && !end[strspn(end, "uUlL")] ? formula_constant(value) : NULL;
}

static const struct formula *read_variable(struct reader *reader) {
  const struct token *first = reader->at++;
  while (reader->at + 1 < reader->end && token_is(reader->at, ". ->"))
    reader->at += 2;
  if (token_is(reader->at, "(") && reader->at < reader->end)
    reader->at = token_skip(reader->at);
  return reader->resolve((struct phrase){first, reader->at}, reader->context);
}

static bool is_integer_cast(const struct token *bracket) {
  struct phrase inside = token_inside(bracket);
  for (const struct token *token = inside.begin; token < inside.end; token++)
    if (!token_is_integer_type(token))
      return false;
  return true;
}

static const struct formula *read_factor(struct reader *reader) {
  if (reader->at >= reader->end)
    return NULL;
  if (take(reader, "-"))
    return formula_subtract(formula_constant(0), read_factor(reader));
  if (take(reader, "&")) {
    const struct formula *base = reader->at->is_name ? read_variable(reader) : NULL;
    return token_is(reader->at, "[") ? formula_add(base, read_inside(reader)) : NULL;
  }
  if (!token_is(reader->at, "("))
    return reader->at->is_name ? read_variable(reader) : read_number(reader);
  if (!is_integer_cast(reader->at))
    return read_inside(reader);
  reader->at = token_skip(reader->at);
  return read_factor(reader);
}

static const struct formula *read_product(struct reader *reader) {
  const struct formula *result = read_factor(reader);
  while (result && take(reader, "* / %")) {
    char operation = reader->at[-1].text[0];
    const struct formula *right = read_factor(reader);
    result = operation == '*' ? formula_multiply(result, right)
                              : formula_divide(result, operation, right);
  }
  return result;
}

static const struct formula *read_sum(struct reader *reader) {
  const struct formula *result = read_product(reader);
  while (result && take(reader, "+ -")) {
    bool adds = token_is(reader->at - 1, "+");
    result = (adds ? formula_add : formula_subtract)(result, read_product(reader));
  }
  return result;
}

const struct formula *formula_read(struct phrase phrase, resolver *resolve, void *context) {
  struct reader reader = {phrase.begin, phrase.end, resolve, context};
  const struct formula *result = read_sum(&reader);
  while (result && take(&reader, "<< >>")) {
    bool is_left = token_is(reader.at - 1, "<<");
    int64_t bits;
    if (!formula_is_constant(read_sum(&reader), &bits) || bits < 0 || bits > 40)
      return NULL;
    const struct formula *power = formula_constant(INT64_C(1) << bits);
    result = is_left ? formula_multiply(result, power) : formula_divide(result, '/', power);
  }
  return reader.at == reader.end ? result : NULL;
}

static const struct formula *look_up(struct phrase variable, void *context) {
  const meanings *scope = context;
  const char *name = "";
  for (const struct token *token = variable.begin; token < variable.end; token++)
    name = text_format("%s%s", name, token->text);
  EACH (meaning, *scope)
    if (text_is(meaning->name, name))
      return meaning->value;
  return NULL;
}

const struct formula *formula_parse(const char *text, const meanings *scope) {
  return text ? formula_read(phrase_of(NULL, text), look_up, (void *)scope) : NULL;
}

static const char *operand_text(const struct formula *formula, const meanings *scope) {
  const char *text = formula_text(formula, scope);
  return text && strchr(text, ' ') ? text_format("(%s)", text) : text;
}

static const char *symbol_text(const struct symbol *symbol, const meanings *scope, bool is_alone) {
  const char *name = NULL;
  EACH (meaning, *scope)
    if (formula_as_symbol(meaning->value) == symbol &&
        (!name || text_is(meaning->name, symbol->name)))
      name = meaning->name;
  if (name || !symbol->operation)
    return name || !symbol->has_value ? name : text_format("%" PRId64, symbol->value);
  const char *left = operand_text(symbol->left, scope), *right = operand_text(symbol->right, scope);
  if (!left || !right)
    return NULL;
  return text_format(is_alone ? "%s %c %s" : "(%s %c %s)", left, symbol->operation, right);
}

static const char *term_text(const struct term *term, const meanings *scope) {
  int64_t size = magnitude(term->coefficient);
  const char *text = size != 1 || !term->degree ? text_format("%" PRId64, size) : NULL;
  for (int i = 0; i < term->degree; i++) {
    const char *factor = symbol_text(term->factors[i], scope, size == 1 && term->degree == 1);
    if (!factor)
      return NULL;
    text = text ? text_format("%s * %s", text, factor) : factor;
  }
  return text;
}

/* What is added comes first, so that unsigned variables do not wrap round on the way. */
static const char *sum_text(const struct formula *formula, const meanings *scope) {
  const char *text = NULL;
  for (int is_negative = 0; is_negative < 2; is_negative++)
    for (int i = 0; i < formula->count; i++) {
      if ((formula->terms[i].coefficient < 0) != is_negative)
        continue;
      const char *term = term_text(&formula->terms[i], scope);
      if (!term)
        return NULL;
      text = text ? text_format("%s %c %s", text, "+-"[is_negative], term)
                  : text_format("%s%s", is_negative ? "-" : "", term);
    }
  return text ? text : "0";
}

/* A size may come from a variable that is out of scope: after `nx = s + 2`, `s` is `nx - 2`. */
static const char *indirect_text(const struct formula *formula, const meanings *scope) {
  meanings wider = {0};
  EACH (meaning, *scope)
    PUSH(wider, *meaning);
  EACH (meaning, *scope) {
    const struct formula *value = meaning->value;
    int64_t offset;
    struct symbol *source = value && value->count == 2 && value->terms[0].degree == 1
                                ? value->terms[0].factors[0]
                                : NULL;
    if (!source || source->kind == SYMBOL_POINTER || symbol_text(source, scope, true) ||
        !formula_uses(formula, source) || !formula_offset(value, formula_symbol(source), &offset))
      continue;
    const struct formula *own = formula_symbol(symbol_new(meaning->name, SYMBOL_NUMBER, NULL));
    formula = formula_replace(formula, (struct replacement){source, formula_plus(own, -offset)});
    PUSH(wider, (struct meaning){meaning->name, own});
  }
  const char *text = formula && wider.count > scope->count ? sum_text(formula, &wider) : NULL;
  pool_free(wider.items);
  return text;
}

const char *formula_text(const struct formula *formula, const meanings *scope) {
  int64_t offset;
  if (!formula)
    return NULL;
  const char *best = sum_text(formula, scope);
  if (formula_is_constant(formula, &offset))
    return best;
  EACH (meaning, *scope) {
    if (!formula_offset(formula, meaning->value, &offset))
      continue;
    const char *text = !offset ? meaning->name
                               : text_format("%s %c %" PRId64, meaning->name,
                                             offset < 0 ? '-' : '+', magnitude(offset));
    if (!best || (!offset && strchr(best, ' ')))
      best = text;
  }
  return best ? best : indirect_text(formula, scope);
}
