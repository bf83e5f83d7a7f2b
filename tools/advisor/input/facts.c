#include "input/facts.h"

#include "base/text.h"

#include <jansson.h>

struct reader {
  struct program *program;
  struct unit *unit;
  LIST(const struct variable *) variables;
  const struct source *source; /* of the statement being read */
  bool failed;
};

#define EACH_JSON(item, object, key)                                                               \
  for (size_t item##_index = 0;                                                                    \
       ((item) = json_array_get(json_object_get(object, key), item##_index)); item##_index++)

static bool flag(const json_t *object, const char *key) {
  return json_is_true(json_object_get(object, key));
}

static const char *optional_text(const json_t *object, const char *key) {
  return json_string_value(json_object_get(object, key));
}

static const char *text(struct reader *reader, const json_t *object, const char *key) {
  const char *value = optional_text(object, key);
  reader->failed |= !value;
  return value ? value : "";
}

/* An index into a list of `count`; that is 0 if the reader has failed. */
static size_t index_of(struct reader *reader, const json_t *value, size_t count) {
  size_t index = (size_t)json_integer_value(value);
  reader->failed |= !json_is_integer(value) || index >= count;
  return reader->failed ? 0 : index;
}

static struct span read_span(struct reader *reader, const json_t *object) {
  size_t end = index_of(reader, json_object_get(object, "end"), reader->source->bytes + 1);
  return (struct span){index_of(reader, json_object_get(object, "begin"), end + 1), end};
}

static const struct variable *read_variable(struct reader *reader, const json_t *object) {
  const char *kind = text(reader, object, "kind");
  struct variable variable = {.name = text(reader, object, "name"),
                              .is_integer = text_among(kind, "integer constant"),
                              .is_constant = text_is(kind, "constant"),
                              .is_array = text_is(kind, "array"),
                              .is_indirect = flag(object, "indirect"),
                              .is_global = flag(object, "global"),
                              .is_fixed = flag(object, "fixed")};
  const json_t *extent;
  EACH_JSON (extent, object, "shape")
    PUSH(variable.shape, json_string_value(extent));
  return pool_copy(&variable, sizeof variable);
}

static struct item *read_item(struct reader *reader, const json_t *object) {
  const json_t *index = json_object_get(object, "index"), *part;
  struct item item = {.name = text(reader, object, "name"),
                      .span = read_span(reader, object),
                      .macro = flag(object, "macro"),
                      .index = json_is_integer(index) ? json_integer_value(index) : -1};
  EACH_JSON (part, object, "shape")
    PUSH(item.shape, json_string_value(part));
  EACH_JSON (part, object, "dimensions") {
    const char *lower = optional_text(part, "lower"), *length = optional_text(part, "length");
    PUSH(item.dimensions,
         (struct dimension){read_span(reader, part), lower ? lower : "", length ? length : "",
                            optional_text(part, "hint"), flag(part, "is_index")});
  }
  return pool_copy(&item, sizeof item);
}

static void read_directive(struct reader *reader, struct statement *statement,
                           const json_t *object) {
  statement->directive = text(reader, object, "name");
  statement->pragma = read_span(reader, object);
  statement->pragma_macro = flag(object, "macro");
  statement->is_compute = flag(object, "compute");
  const json_t *entry, *item;
  EACH_JSON (entry, object, "clauses") {
    struct clause *clause = pool_allocate(1, sizeof *clause);
    *clause = (struct clause){text(reader, entry, "name"), read_span(reader, entry),
                              flag(entry, "macro"), .modified = flag(entry, "modified")};
    EACH_JSON (item, entry, "items") {
      PUSH(clause->items, read_item(reader, item));
      LAST(clause->items)->clause = clause;
      LAST(clause->items)->directive = statement;
    }
    PUSH(statement->clauses, clause);
  }
}

/* A header's statement is in each unit that includes it. */
static struct statement *keep_statement(struct reader *reader, struct statement *statement,
                                        size_t earlier) {
  for (size_t i = 0; i < earlier; i++) {
    struct statement *known = reader->program->statements.items[i];
    if (known->source == statement->source && known->span.begin == statement->span.begin &&
        known->span.end == statement->span.end)
      return known;
  }
  PUSH(reader->program->statements, statement);
  return statement;
}

static struct statement *read_statement(struct reader *reader, const json_t *object) {
  size_t file = index_of(reader, json_object_get(object, "file"), reader->unit->sources.count);
  if (reader->failed)
    return NULL;
  reader->source = reader->unit->sources.items[file];
  const char *kind = text(reader, object, "kind");
  struct statement *statement = pool_allocate(1, sizeof *statement);
  *statement = (struct statement){.source = reader->source,
                                  .span = read_span(reader, object),
                                  .function = optional_text(object, "function"),
                                  .is_loop = text_is(kind, "loop"),
                                  .is_declaration = text_is(kind, "declaration"),
                                  .macro = flag(object, "macro"),
                                  .braced = flag(object, "braced"),
                                  .jumps = flag(object, "jumps"),
                                  .calls = flag(object, "calls")};
  const json_t *parent = json_object_get(object, "parent"), *variable;
  if (json_is_integer(parent)) {
    size_t index = index_of(reader, parent, reader->unit->statements.count);
    statement->parent = reader->failed ? NULL : reader->unit->statements.items[index];
  }
  EACH_JSON (variable, object, "scope") {
    size_t index = index_of(reader, variable, reader->variables.count);
    if (!reader->failed)
      PUSH(statement->scope, reader->variables.items[index]);
  }
  if (text_is(kind, "directive"))
    read_directive(reader, statement, json_object_get(object, "directive"));
  return statement;
}

struct unit *facts_read(struct program *program, const char *facts) {
  EACH (unit, program->units)
    if (text_is((*unit)->facts, facts))
      return *unit;
  const json_t *root = json_loads(facts, 0, NULL), *entry;
  struct reader reader = {program, pool_allocate(1, sizeof *reader.unit), .failed = !root};
  reader.unit->facts = facts;
  reader.unit->json = root;
  EACH_JSON (entry, root, "files") {
    PUSH(reader.unit->sources, program_source(program, text(&reader, entry, "path")));
    reader.failed |= !LAST(reader.unit->sources);
  }
  EACH_JSON (entry, root, "variables")
    PUSH(reader.variables, read_variable(&reader, entry));
  size_t earlier = program->statements.count;
  EACH_JSON (entry, root, "statements") {
    struct statement *statement = read_statement(&reader, entry);
    if (reader.failed)
      return NULL;
    PUSH(reader.unit->statements, keep_statement(&reader, statement, earlier));
  }
  EACH_JSON (entry, root, "sites")
    PUSH(reader.unit->sites, NULL);
  PUSH(program->units, reader.unit);
  return reader.failed ? NULL : reader.unit;
}
