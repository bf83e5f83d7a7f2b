#include "save.h"

#include "support/memory.h"

#include <stdlib.h>
#include <string.h>

struct file {
  const struct unit *unit; /* whose name for it this is */
  const char *name, *path, *hash;
  int64_t id;
};

struct files {
  struct file *items;
  size_t count, capacity;
};

static int64_t add_file(struct files *files, struct file file) {
  files->items = reserve(files->items, &files->capacity, files->count + 1, sizeof file);
  files->items[files->count++] = file;
  return file.id;
}

/* Several units may include one header. */
static void save_source(struct inserter *inserter, struct files *files, const struct unit *unit,
                        int64_t index) {
  const json_t *facts = json_array_get(json_object_get(unit->facts, "files"), index);
  struct file file = {unit, fact_text(facts, "name"), fact_text(facts, "path"),
                      fact_text(facts, "sha256"), 0};
  for (size_t i = 0; i < files->count && !file.id; i++)
    if (!strcmp(files->items[i].path, file.path) && !strcmp(files->items[i].hash, file.hash))
      file.id = files->items[i].id;
  const struct acc_source *source = &unit->own->sources[index];
  if (!file.id)
    file.id = INSERT(inserter, "files", reference(0), text(file.name), text(file.path),
                     text(file.hash), {FIELD_BYTES, source->bytes, .text = source->text});
  add_file(files, file);
}

/* Files of different folders may have one name, so the site's own unit is asked first. */
static int64_t file_of(struct inserter *inserter, struct files *files, const struct site *site) {
  const struct unit *unit =
      site->unit && site->unit->launch ? site->unit->launch->unit : site->unit;
  int64_t id = 0;
  for (size_t i = 0; i < files->count; i++)
    if ((!id || files->items[i].unit == unit) && is_same_file(files->items[i].name, site->file))
      id = files->items[i].id;
  if (id)
    return id;
  id =
      INSERT(inserter, "files", reference(0), text(site->file), text(NULL), text(NULL), text(NULL));
  return add_file(files, (struct file){.name = site->file, .id = id});
}

static struct field fact(const json_t *facts, const char *key) {
  const json_t *value = json_object_get(facts, key);
  return json_is_integer(value) ? number(json_integer_value(value))
                                : text(json_string_value(value));
}

static void save_site(struct inserter *inserter, const struct site *site, int64_t file) {
  const struct unit *unit = site->unit;
  const json_t *facts = site->probe ? site->facts : NULL;
  struct field statement =
      site->statement ? number(site->statement->number) : fact(facts, "statement");
  const json_t *statement_facts =
      statement.type ? json_array_get(json_object_get(unit->facts, "statements"), statement.number)
                     : NULL;
  INSERT(inserter, "sites", number(site->id), text(site->kind), number(file), number(site->line),
         number(site->column),
         number(site->probe ? site->probe->witness->ran != 0 : site->executions),
         number_if(site->executions, site->ticks.least),
         number_if(site->executions, site->ticks.most), fact(site->facts, "function"),
         site->probe ? fact(facts, "name") : text(site->routine), reference(unit ? unit->id : 0),
         site->probe ? number(site->probe->number) : text(NULL), statement,
         fact(statement_facts, "kind"), reference(unit && unit->launch ? unit->launch->id : 0),
         fact(facts, "callee"), fact(facts, "declared"), fact(facts, "depth"), fact(facts, "type"),
         number(json_is_true(json_object_get(facts, "fallback"))),
         number(json_is_true(json_object_get(facts, "fatal"))));
}

void save_bindings(struct inserter *inserter, const struct site *point, int64_t array,
                   const struct tally *values) {
  for (size_t i = 0; values && i < point->statement->variable_count; i++)
    if (point->statement->variables[i].is_integer)
      INSERT(inserter, "bindings", number(point->id), reference(array),
             text(point->statement->variables[i].name), number(values[i].extremes.least),
             number(values[i].extremes.most),
             (struct field){FIELD_REAL, .real = values[i].sum / (double)values[i].count});
}

void save_program(struct inserter *inserter) {
  struct files files = {0};
  for (const struct unit *unit = units_first(); unit; unit = unit->next) {
    INSERT(inserter, "units", number(unit->id), text(unit->own->facts));
    for (int64_t i = 0; i < unit->own->source_count; i++)
      save_source(inserter, &files, unit, i);
  }
  for (int32_t id = 1; id <= sites_count(); id++) {
    const struct site *site = site_at(id);
    save_site(inserter, site, file_of(inserter, &files, site));
    save_bindings(inserter, site, 0, site->values);
  }
  free(files.items);
}
