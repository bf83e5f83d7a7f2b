/* Which subscripts of its array a buffer covers. */
#include "base/text.h"
#include "input/recording.h"
#include "model/message_parts.h"
#include "model/section.h"

/* Of `&a[i][j]`, `a[i]`, `&s->a[i]` or `a + i`. Subscripts that are left out are 0. */
static struct symbol *read_start(struct walker *walker, struct phrase buffer,
                                 struct numbers *start) {
  while (token_is(buffer.begin, "(") && token_skip(buffer.begin) == buffer.end)
    buffer = token_inside(buffer.begin);
  const struct formula *offset;
  struct symbol *array = pointer_base(variable_value(walker, buffer), &offset);
  *start = (struct numbers){1, {offset}};
  if (array)
    return array;
  buffer.begin += token_is(buffer.begin, "&");
  while (token_is(buffer.begin, "(") && token_skip(buffer.begin) == buffer.end)
    buffer = token_inside(buffer.begin);
  const struct token *token = phrase_find(buffer, "[");
  array = pointer_base(variable_value(walker, (struct phrase){buffer.begin, token}), &offset);
  for (start->count = 0; token < buffer.end; token = token_skip(token)) {
    if (!token_is(token, "[") || start->count == MAX_RANK)
      return NULL;
    start->values[start->count++] = variable_value(walker, token_inside(token));
  }
  start->values[0] = formula_add(start->values[0], offset);
  return start->count ? array : NULL;
}

/* How many subscripts the buffer's own variable takes, which need not be the array's. */
static int written_rank(struct walker *walker, struct phrase buffer, const struct symbol *array) {
  if (array->owner)
    return member_rank(walker, array->name);
  for (const struct token *token = buffer.begin; token < buffer.end; token++)
    if (token->is_name && variable_find(walker, token->text)->kind == SYMBOL_POINTER)
      return variable_find(walker, token->text)->rank;
  return 0;
}

struct symbol *message_locate(struct walker *walker, struct message *message,
                              struct phrase buffer) {
  struct symbol *array = read_start(walker, buffer, &message->start);
  if (!array)
    return NULL;
  int rank = written_rank(walker, buffer, array);
  const struct declaration *declaration = declaration_of(walker, array);
  message->shape = rank > 1 && declaration ? declaration->shape : (struct numbers){.count = 1};
  if (message->shape.count != rank || message->start.count > rank)
    return NULL;
  while (message->start.count < rank)
    message->start.values[message->start.count++] = formula_constant(0);
  return array;
}

/* Whether the clauses that name the array all had elements of that size. */
static bool has_element_bytes(const struct model *model, struct symbol *array, int64_t bytes) {
  EACH (recording, model->program->recordings)
    EACH (recorded, (*recording)->arrays)
      EACH (use, (*recorded)->uses)
        EACH (moment, model->moments) {
          if (!use->item || use->element_bytes == bytes ||
              (*moment)->statement != use->point.statement)
            continue;
          const struct formula *offset;
          struct symbol *named =
              pointer_base(formula_parse(use->item->name, &(*moment)->scope), &offset);
          if (named && symbol_class(named) == symbol_class(array))
            return false;
        }
  return true;
}

static const struct formula *stride_of(const struct numbers *shape, int dimension) {
  const struct formula *stride = formula_constant(1);
  while (++dimension < shape->count)
    stride = formula_multiply(stride, shape->values[dimension]);
  return stride;
}

static bool is_first_only(struct extent extent) {
  return formula_equal(extent.first, formula_constant(0)) &&
         formula_equal(extent.end, formula_constant(1));
}

/* An axis runs along the outermost dimension whose stride divides its own. One of whole rows goes
 * on to the next dimension. */
void section_add_axis(struct section *section, const struct numbers *shape, struct axis axis) {
  int d = 0;
  while (d < section->rank - 1 && !formula_quotient(axis.stride, stride_of(shape, d)))
    d++;
  const struct formula *step = formula_quotient(axis.stride, stride_of(shape, d));
  const struct formula *shift = formula_multiply(axis.first, step), *rows;
  for (; d && is_first_only(section->extents[d]) && formula_equal(step, formula_constant(1)) &&
         formula_equal(shift, formula_constant(0)) &&
         (rows = formula_quotient(axis.count, shape->values[d]));
       d--) {
    section->extents[d].end = shape->values[d];
    axis.count = rows;
  }
  struct extent *extent = &section->extents[d];
  const struct formula *reach = formula_multiply(formula_plus(axis.count, -1), step);
  extent->first = formula_sign(step) > 0 ? formula_add(extent->first, shift) : NULL;
  extent->end = formula_add(formula_add(extent->end, shift), reach);
}

/* The scope may have words for two values and none for their difference, or the other way round. */
static const char *difference_text(const struct formula *a, const struct formula *b,
                                   const meanings *scope) {
  const char *left = formula_text(a, scope), *right = formula_text(b, scope);
  return left && right ? text_format("%s - (%s)", left, right)
                       : formula_text(formula_subtract(a, b), scope);
}

/* Whether `end` is within `size` by a constant, or was within it in each recording, at the nearest
 * statement round the access that any came to. */
static bool fits(const struct model *model, const struct moment *moment, const struct formula *end,
                 const struct formula *size) {
  int64_t room = -1;
  if (formula_offset(size, end, &room) || !moment)
    return room >= 0;
  const char *text = difference_text(size, end, &moment->scope);
  EACH (recording, model->program->recordings) {
    const struct visit *visits[2] = {
        recording_visit(*recording, (struct point){moment->statement, STAGE_BEFORE})};
    if (visits[0] && (!visits_evaluate(visits, moment->statement, NULL, text, &room) || room < 0))
      return false;
  }
  return room >= 0 || fits(model, moment->parent, end, size);
}

/* A run that passes the end of a row goes on in the next, so it may reach any of the rest. */
static void allow_for_wrapping(const struct model *model, const struct message *message,
                               struct section *section) {
  const struct access *access = &model->accesses.items[message->access];
  bool wraps = false;
  for (int d = section->rank; d-- > 0;) {
    struct extent *extent = &section->extents[d];
    const struct formula *size = message->shape.values[d];
    bool is_one = formula_equal(extent->first, message->start.values[d]) &&
                  formula_equal(extent->end, formula_plus(extent->first, 1));
    wraps |= d && !is_one && !fits(model, access->moment, extent->end, size);
    if (wraps)
      *extent = (struct extent){formula_constant(0), size};
  }
}

void message_measure(const struct walker *walker, const struct message *message) {
  const struct model *model = walker->model;
  struct access *access = &model->accesses.items[message->access];
  struct layout layout = message->count ? layout_of(walker, message->type) : (struct layout){0};
  if (!layout.element_bytes || !has_element_bytes(model, access->base, layout.element_bytes))
    return;
  if (!formula_equal(message->count, formula_constant(1)))
    layout.axes[layout.axis_count++] =
        (struct axis){formula_constant(0), message->count, layout.extent, true};
  struct section section = {.rank = message->start.count};
  for (int d = 0; d < section.rank; d++)
    section.extents[d] =
        (struct extent){message->start.values[d], formula_plus(message->start.values[d], 1)};
  for (int i = 0; i < layout.axis_count; i++)
    section_add_axis(&section, &message->shape, layout.axes[i]);
  allow_for_wrapping(model, message, &section);
  if (section.rank == 1) {
    access->start = message->start.values[0];
    access->layout = pool_copy(&layout, sizeof layout);
  }
  access->section = section_is_known(&section) ? section : (struct section){0};
}
