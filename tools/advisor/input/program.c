#include "input/program.h"

#include "base/text.h"
#include "support/integers.h"

struct place place_at(const struct source *source, size_t offset) {
  size_t low = 0, high = source->lines.count;
  while (high - low > 1) {
    size_t middle = (low + high) / 2;
    *(source->lines.items[middle] <= offset ? &low : &high) = middle;
  }
  return (struct place){source, (int64_t)low + 1, (int64_t)(offset - source->lines.items[low]) + 1};
}

size_t place_offset(struct place place) {
  const struct source *source = place.source;
  int64_t line = larger(1, smaller(place.line, (int64_t)source->lines.count));
  int64_t offset = (int64_t)source->lines.items[line - 1] + larger(place.column, 1) - 1;
  return (size_t)smaller(offset, (int64_t)source->bytes);
}

struct place statement_place(const struct statement *statement) {
  return place_at(statement->source, statement->span.begin);
}

const char *span_text(const struct source *source, struct span span) {
  return text_of(source->text + span.begin, span.end - span.begin);
}

const struct clause *statement_clause(const struct statement *directive, const char *name) {
  EACH (clause, directive->clauses)
    if (text_is((*clause)->name, name))
      return *clause;
  return NULL;
}

const struct variable *statement_variable(const struct statement *statement, const char *name) {
  EACH (variable, statement->scope)
    if (text_is((*variable)->name, name))
      return *variable;
  return NULL;
}

const struct source *program_source(const struct program *program, const char *name) {
  EACH (source, program->sources)
    if (text_is((*source)->path, name) || text_is((*source)->name, name))
      return *source;
  return NULL;
}

const struct statement *program_construct(const struct program *program,
                                          const struct source *source, int64_t line) {
  EACH (entry, program->statements) {
    const struct statement *statement = *entry;
    if (statement->is_compute && statement->source == source &&
        statement_place(statement).line <= line &&
        line <= place_at(source, statement->span.end).line)
      return statement;
  }
  return NULL;
}
