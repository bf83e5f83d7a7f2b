/* Reads the calls that make datatypes. A variable's datatype is known if just one call can have
 * made it, whatever conditions that call is under. */
#include "base/text.h"
#include "model/message_parts.h"
#include "model/section.h"

#include <string.h>

static const struct {
  const char *names;
  int64_t bytes;
} BASIC_TYPES[] = {
    {"MPI_CHAR MPI_SIGNED_CHAR MPI_UNSIGNED_CHAR MPI_BYTE MPI_INT8_T MPI_UINT8_T MPI_C_BOOL", 1},
    {"MPI_SHORT MPI_UNSIGNED_SHORT MPI_INT16_T MPI_UINT16_T", 2},
    {"MPI_INT MPI_UNSIGNED MPI_FLOAT MPI_INT32_T MPI_UINT32_T", 4},
    {"MPI_LONG MPI_UNSIGNED_LONG MPI_LONG_LONG MPI_LONG_LONG_INT MPI_UNSIGNED_LONG_LONG MPI_DOUBLE "
     "MPI_INT64_T MPI_UINT64_T MPI_C_COMPLEX MPI_C_FLOAT_COMPLEX",
     8},
    {"MPI_C_DOUBLE_COMPLEX", 16},
};

static const struct formula *value_at(struct walker *walker, const struct token *name, int number) {
  return variable_value(walker, argument_at(name, number));
}

/* Bytes that are a multiple of one sizeof, which is taken to be an element's. */
static const struct formula *elements_at(struct walker *walker, const struct token *name,
                                         int number) {
  int sizeofs = 0;
  const struct formula *count = element_count(walker, argument_at(name, number), &sizeofs);
  return sizeofs == 1 ? count : NULL;
}

static void add_axis(struct definition *made, const struct formula *count,
                     const struct formula *stride) {
  made->axes[made->axis_count++] = (struct axis){formula_constant(0), count, stride, false};
}

static void read_vector(struct walker *walker, const struct token *name, struct definition *made) {
  const struct formula *count = value_at(walker, name, 0), *length = value_at(walker, name, 1);
  bool has_bytes = token_is(name, "MPI_Type_create_hvector");
  const struct formula *stride = (has_bytes ? elements_at : value_at)(walker, name, 2);
  add_axis(made, length, formula_constant(1));
  add_axis(made, count, stride);
  made->axes[1].is_in_elements = has_bytes;
  if (!has_bytes)
    made->extent = formula_add(formula_multiply(formula_plus(count, -1), stride), length);
}

/* A compound literal, or an array with an initialiser. */
static struct numbers read_table(struct walker *walker, struct phrase table,
                                 struct definition *made) {
  if (token_is(table.begin, "(") && token_is(token_skip(table.begin), "{"))
    return numbers_read(walker, token_skip(table.begin));
  struct symbol *array = formula_as_symbol(variable_value(walker, table));
  const struct declaration *declaration = declaration_of(walker, array);
  if (declaration)
    PUSH(made->tables, array);
  return declaration ? declaration->initial : (struct numbers){0};
}

static void read_subarray(struct walker *walker, const struct token *name,
                          struct definition *made) {
  struct numbers sizes = read_table(walker, argument_at(name, 1), made);
  struct numbers counts = read_table(walker, argument_at(name, 2), made);
  struct numbers firsts = read_table(walker, argument_at(name, 3), made);
  int64_t rank = 0;
  if (!formula_is_constant(value_at(walker, name, 0), &rank) || rank != sizes.count ||
      !token_is(argument_at(name, 4).begin, "MPI_ORDER_C"))
    return;
  made->extent = formula_constant(1);
  for (int i = sizes.count; i--;) {
    made->axes[made->axis_count++] =
        (struct axis){firsts.values[i], counts.values[i], made->extent, false};
    made->extent = formula_multiply(made->extent, sizes.values[i]);
  }
}

static bool makes_type(const struct token *name) {
  return token_is(name, "MPI_Type_contiguous MPI_Type_vector MPI_Type_indexed MPI_Type_dup "
                        "MPI_Type_hvector MPI_Type_hindexed MPI_Type_struct MPI_Type_match_size") ||
         strncmp(name->text, "MPI_Type_create_", strlen("MPI_Type_create_")) == 0;
}

void definition_read(struct walker *walker, const struct token *name) {
  if (!makes_type(name))
    return;
  struct definition made = {.made = handle_read(walker, argument_at(name, -1))};
  int old = 0;
  if (token_is(name, "MPI_Type_contiguous")) {
    add_axis(&made, made.extent = value_at(walker, name, 0), formula_constant(1));
    old = 1;
  } else if (token_is(name, "MPI_Type_dup")) {
    add_axis(&made, made.extent = formula_constant(1), formula_constant(1));
  } else if (token_is(name, "MPI_Type_vector MPI_Type_create_hvector")) {
    read_vector(walker, name, &made);
    old = 3;
  } else if (token_is(name, "MPI_Type_create_subarray")) {
    read_subarray(walker, name, &made);
    old = 5;
  } else if (token_is(name, "MPI_Type_create_resized")) {
    made.extent = elements_at(walker, name, 2);
  }
  made.old = handle_read(walker, argument_at(name, old));
  PUSH(walker->post->definitions, made);
}

/* Whether nothing but its initialiser, which is its first access, writes the array. */
static bool keeps_its_values(const struct model *model, struct symbol *table) {
  int writes = 0;
  EACH (access, model->accesses)
    writes += access->writes && symbol_class(access->base) == symbol_class(table);
  return writes <= (table->frame != NULL) && !symbol_class(table)->doubt;
}

/* A use may come in another iteration than the definition. */
static bool varies(const struct symbol *symbol, const void *unused) {
  (void)unused;
  return !symbol->has_value && frame_loop(symbol->frame);
}

static bool is_steady(const struct formula *formula) {
  return formula && !formula_any(formula, varies, NULL);
}

static struct layout derive(const struct model *model, const struct definition *made,
                            struct layout layout) {
  const struct formula *unit = layout.extent;
  bool is_known = made->axis_count || made->extent;
  EACH (table, made->tables)
    is_known &= keeps_its_values(model, *table);
  for (int i = 0; is_known && i < made->axis_count; i++) {
    struct axis axis = made->axes[i];
    int64_t count = 0;
    if (formula_is_constant(axis.count, &count) && count == 1 &&
        formula_equal(axis.first, formula_constant(0)))
      continue;
    axis.stride = axis.is_in_elements ? axis.stride : formula_multiply(axis.stride, unit);
    is_known = layout.axis_count < MAX_AXES - 1 && is_steady(axis.first) && is_steady(axis.count) &&
               is_steady(axis.stride);
    layout.axes[layout.axis_count++] = axis;
  }
  layout.extent = made->axis_count ? formula_multiply(made->extent, unit) : made->extent;
  layout.extent = is_steady(layout.extent) ? layout.extent : NULL;
  return is_known ? layout : (struct layout){0};
}

/* Adds to `count` the predefined types that the variable may hold. */
static struct layout basic_layout(const struct walker *walker, struct symbol *variable,
                                  int *count) {
  struct layout layout = {.extent = formula_constant(1)};
  EACH (slot, walker->globals) {
    if (strncmp((*slot)->name, "MPI_", strlen("MPI_")) != 0 ||
        text_is((*slot)->name, "MPI_DATATYPE_NULL") ||
        symbol_class((*slot)->anchor) != symbol_class(variable))
      continue;
    ++*count;
    for (size_t i = 0; i < sizeof BASIC_TYPES / sizeof *BASIC_TYPES; i++)
      if (text_among((*slot)->name, BASIC_TYPES[i].names))
        layout.element_bytes = BASIC_TYPES[i].bytes;
  }
  return layout;
}

static struct layout find_layout(const struct walker *walker, struct handle type, int depth) {
  if (!type.variable || depth > MAX_AXES)
    return (struct layout){0};
  int count = 0;
  struct layout layout = basic_layout(walker, type.variable, &count);
  const struct definition *found = NULL;
  EACH (definition, walker->post->definitions)
    if (handles_may_match(definition->made, type))
      found = definition, count++;
  if (count != 1 || (found && !found->made.variable))
    return (struct layout){0};
  return found ? derive(walker->model, found, find_layout(walker, found->old, depth + 1)) : layout;
}

struct layout layout_of(const struct walker *walker, struct handle type) {
  return find_layout(walker, type, 0);
}
