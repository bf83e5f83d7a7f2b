/* Subarrays between their text and their formulas. */
#include "base/text.h"
#include "support/integers.h"
#include "transfers/family.h"

#include <inttypes.h>
#include <string.h>

struct section subarray_section(const struct subarray *subarray, const struct instance *instance) {
  const meanings *scope = &instance->moment->scope;
  struct section section = {.rank = subarray->rank};
  for (int i = 0; i < section.rank; i++) {
    const struct formula *first = formula_parse(subarray->lower[i], scope);
    first = i ? first : formula_add(first, instance->offset);
    section.extents[i] =
        (struct extent){first, formula_add(first, formula_parse(subarray->length[i], scope))};
  }
  return section_is_known(&section) ? section : (struct section){0};
}

static bool is_in_limit(const struct side_words *side, const char *text) {
  EACH (limit, side->limits)
    if (strlen(*limit) == strcspn(text, " ") && strncmp(*limit, text, strlen(*limit)) == 0)
      return true;
  return false;
}

/* The sides of a grid may differ by constants, so that the name of any would do for an index. That
 * of its own side still holds once the others are edited. */
static const char *index_text(const struct formula *formula, const struct instance *instance,
                              int dimension) {
  const char *text = formula_text(formula, &instance->moment->scope);
  const struct side_words *sides = instance->base ? instance->base->sides : NULL;
  if (!text || !sides || is_in_limit(&sides[dimension], text))
    return text;
  bool is_foreign = false;
  for (int i = 0; i < MAX_RANK; i++)
    is_foreign |= is_in_limit(&sides[i], text);
  int64_t offset;
  EACH (limit, sides[dimension].limits)
    if (is_foreign &&
        formula_offset(formula, formula_parse(*limit, &instance->moment->scope), &offset))
      return offset ? text_format("%s %c %" PRId64, *limit, "+-"[offset < 0], magnitude(offset))
                    : *limit;
  return text;
}

struct subarray section_subarray(struct section section, const struct instance *instance) {
  struct subarray subarray = {.rank = section.rank};
  for (int i = 0; i < section.rank; i++) {
    struct extent extent = section.extents[i];
    subarray.lower[i] = index_text(
        i ? extent.first : formula_subtract(extent.first, instance->offset), instance, i);
    subarray.length[i] = index_text(formula_subtract(extent.end, extent.first), instance, i);
    if (!subarray.lower[i] || !subarray.length[i])
      return (struct subarray){0};
  }
  return subarray;
}

struct subarray whole_variable(const char *const *shape, size_t rank) {
  struct subarray whole = {.rank = rank <= MAX_RANK ? (int)rank : 0};
  for (int i = 0; i < whole.rank; i++) {
    if (!shape[i])
      return (struct subarray){0};
    whole.lower[i] = "0", whole.length[i] = shape[i];
  }
  return whole;
}

const char *declared_extent(const struct entry *entry, int dimension) {
  const struct variable *variable = statement_variable(entry->statement, entry->name);
  const struct instance *instance = entry->instances.count ? entry->instances.items : NULL;
  if (!variable || !variable->is_array || !instance || !instance->base->sides)
    return NULL;
  const struct side_words *side = &instance->base->sides[dimension];
  const meanings *scope = &instance->moment->scope;
  return formula_equal(formula_parse(side->declared_name, scope), side->declared)
             ? side->declared_name
             : formula_text(side->declared, scope);
}

struct subarray subarray_restate(const struct subarray *given, struct section section,
                                 const struct moment *moment) {
  struct instance own = {moment, .offset = formula_constant(0)};
  struct section same = subarray_section(given, &own);
  return section_equal(&same, &section) ? *given : section_subarray(section, &own);
}

const char *scope_name(const struct moment *moment, const struct symbol *pointer) {
  const char *name = NULL;
  EACH (meaning, moment->scope)
    if (formula_as_symbol(meaning->value) == pointer &&
        (!name || text_is(meaning->name, pointer->name)))
      name = meaning->name;
  return name;
}

bool subarray_equal(const struct subarray *a, const struct subarray *b) {
  for (int i = 0; i < a->rank; i++)
    if (!text_is(a->lower[i], b->lower[i]) || !text_is(a->length[i], b->length[i]))
      return false;
  return a->rank == b->rank;
}

subarrays subarrays_of(struct subarray subarray) {
  return (subarrays){pool_copy(&subarray, sizeof subarray), 1, 1};
}

/* A loop may have a limit below its start, but a subarray may not have a negative length. */
static const char *guarded_length(const char *length) {
  const char *added = NULL, *taken = NULL, *start = length;
  int depth = 0;
  for (const char *at = length; at == length || at[-1]; at++) {
    depth += (*at == '(') - (*at == ')');
    if (*at && (depth || strncmp(at, " - ", 3) != 0))
      continue;
    const char *term = text_of(start, (size_t)(at - start));
    taken = !added ? NULL : taken ? text_format("%s + %s", taken, term) : term;
    added = added ? added : term;
    start = at + 3;
  }
  return taken ? text_format("(%s > %s ? %s : 0)", added, taken, length) : length;
}

const char *subarray_text(const struct entry *entry, const struct subarray *subarray) {
  const struct item *item = entry->item;
  if (item && subarray_equal(subarray, &entry->whole))
    return span_text(entry->statement->source, item->span);
  /* The compiler's extents are numbers, which would not follow the macros that they came from. */
  const struct variable *variable = statement_variable(entry->statement, entry->name);
  if (variable && variable->is_array && !entry->view) {
    struct subarray all = whole_variable(variable->shape.items, variable->shape.count);
    for (int i = 0; i < all.rank; i++)
      if (text_is(subarray->length[i], declared_extent(entry, i)))
        all.length[i] = subarray->length[i];
    if (all.rank && subarray_equal(subarray, &all))
      return entry->name;
  }
  const char *text = entry->view ? entry->view : entry->name;
  for (int i = 0; i < subarray->rank; i++) {
    const char *hint =
        item && !entry->view && item->dimensions.count ? item->dimensions.items[i].hint : NULL;
    bool is_given = text_is(subarray->length[i], entry->whole.length[i]);
    text = text_format("%s[%s:%s%s]", text, subarray->lower[i],
                       is_given ? subarray->length[i] : guarded_length(subarray->length[i]),
                       hint ? text_format("{%s}", hint) : "");
  }
  return text;
}
