#include "sites.h"

#include "support/memory.h"

#include <assert.h>
#include <dlfcn.h>
#include <search.h>
#include <string.h>

static struct unit *first_unit, *last_unit;
static struct site **sites;
static size_t site_capacity;
static int32_t site_count;
static struct site *loose_points; /* of calls that are in no statement */
static void *functions;

const char *fact_text(const json_t *facts, const char *key) {
  return json_string_value(json_object_get(facts, key));
}

int64_t fact_number(const json_t *facts, const char *key) {
  return json_integer_value(json_object_get(facts, key));
}

static const char *next_ascii(const char *text) {
  while (*text & 0x80)
    text++;
  return text;
}

bool is_same_file(const char *known, const char *name) {
  if (!strstr(known, "\uFFFD"))
    return strcmp(known, name) == 0;
  while (*(known = next_ascii(known)) == *(name = next_ascii(name)) && *known) {
    known++;
    name++;
  }
  return *known == *name;
}

static const json_t *listed(const struct unit *unit, const char *list, size_t index) {
  return json_array_get(json_object_get(unit->facts, list), index);
}

static void enlist(struct site *site) {
  sites = reserve(sites, &site_capacity, site_count + 1, sizeof *sites);
  sites[site_count] = site;
  site->id = ++site_count;
}

int32_t sites_count(void) { return site_count; }
struct site *site_at(int32_t id) { return sites[id - 1]; }
const struct unit *units_first(void) { return first_unit; }

static struct site site_from(struct unit *unit, const json_t *facts, const char *kind,
                             const char *file) {
  return (struct site){.kind = kind,
                       .file = file ? file : "",
                       .line = fact_number(facts, "line"),
                       .column = fact_number(facts, "column"),
                       .unit = unit,
                       .facts = facts};
}

static void read_sites(struct unit *unit) {
  unit->sites = allocate(unit->own->probe_count, sizeof *unit->sites);
  for (int64_t i = 0; i < unit->own->probe_count; i++) {
    const json_t *facts = listed(unit, "sites", i);
    unit->sites[i] = site_from(unit, facts, fact_text(facts, "kind"), fact_text(facts, "file"));
    unit->sites[i].probe = &unit->own->probes[i];
    enlist(&unit->sites[i]);
  }
}

static void read_scope(const struct unit *unit, struct statement *statement, const json_t *scope) {
  statement->variable_count = json_array_size(scope);
  statement->variables = allocate(statement->variable_count, sizeof *statement->variables);
  statement->latest = allocate(statement->variable_count, sizeof *statement->latest);
  int64_t word = 0;
  for (size_t i = 0; i < statement->variable_count; i++) {
    const json_t *facts = listed(unit, "variables", json_integer_value(json_array_get(scope, i)));
    const char *kind = fact_text(facts, "kind");
    statement->variables[i] = (struct variable){
        fact_text(facts, "name"), strcmp(kind, "integer") == 0 || strcmp(kind, "constant") == 0,
        word, fact_number(facts, "words")};
    word += statement->variables[i].word_count;
  }
}

static void read_statements(struct unit *unit) {
  size_t count = json_array_size(json_object_get(unit->facts, "statements"));
  unit->statements = allocate(count, sizeof *unit->statements);
  for (size_t i = 0; i < count; i++) {
    struct statement *statement = &unit->statements[i];
    const json_t *facts = listed(unit, "statements", i), *scope = json_object_get(facts, "scope");
    const char *file = fact_text(listed(unit, "files", fact_number(facts, "file")), "name");
    statement->number = (int64_t)i;
    read_scope(unit, statement, scope);
    for (int is_after = 0; is_after < 2 && json_is_array(scope); is_after++) {
      statement->points[is_after] = site_from(unit, facts, is_after ? "after" : "before", file);
      statement->points[is_after].statement = statement;
      enlist(&statement->points[is_after]);
    }
  }
}

/* Its probes are read whenever the recording is saved, which may be after a dlclose. */
static void keep_loaded(const struct acc_unit *own) {
  Dl_info library;
  if (dladdr(own, &library))
    dlopen(library.dli_fname, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
  dlerror();
}

static int compare_addresses(const void *left, const void *right) {
  return ((uintptr_t)left > (uintptr_t)right) - ((uintptr_t)left < (uintptr_t)right);
}

bool units_have_function(const void *function) {
  return tfind(function, &functions, compare_addresses);
}

struct unit *unit_of(struct acc_unit *own) {
  if (own->own)
    return own->own;
  struct unit *unit = own->own = allocate(1, sizeof *unit);
  unit->id = last_unit ? last_unit->id + 1 : 1;
  unit->own = own;
  unit->facts = json_loads(own->facts, JSON_ALLOW_NUL, NULL);
  assert(fact_number(unit->facts, "version") == ACC_FACTS_VERSION);
  read_sites(unit);
  read_statements(unit);
  for (int64_t i = 0; i < own->function_count; i++)
    tsearch(own->functions[i], &functions, compare_addresses);
  if (own->source_count)
    keep_loaded(own);
  *(last_unit ? &last_unit->next : &first_unit) = unit;
  return last_unit = unit;
}

/* A declare directive at file scope takes effect in the course of some other statement. */
static bool holds(const struct statement *statement, const struct acc_site *place) {
  const struct site *start = statement->points;
  return !place->line || (strcmp(fact_text(start->facts, "kind"), "directive") == 0 &&
                          is_same_file(start->file, place->file) && start->line <= place->line &&
                          place->line <= fact_number(start->facts, "end_line"));
}

static struct site *find_point(struct site *site, const struct acc_site *place, const char *kind) {
  while (site && !(strcmp(site->kind, kind) == 0 &&
                   (place->line ? site->line == place->line && is_same_file(site->file, place->file)
                                : site->routine == place->file)))
    site = site->next;
  return site;
}

static struct site *add_point(struct statement *statement, const struct acc_site *place,
                              const char *kind) {
  struct site **first = statement ? &statement->directive_points : &loose_points;
  struct site site = {.kind = kind, .file = place->file};
  if (statement)
    site =
        site_from(statement->points->unit, statement->points->facts, kind, statement->points->file);
  site.line = place->line ? place->line : site.line;
  site.routine = place->line ? NULL : place->file;
  site.statement = statement;
  site.next = *first;
  enlist(*first = duplicate(&site, sizeof site));
  return *first;
}

struct site *site_for_call(struct statement *statement, const struct acc_site *place,
                           const char *kind) {
  struct site *site = statement ? find_point(statement->directive_points, place, kind) : NULL;
  if (!site && statement && holds(statement, place))
    site = add_point(statement, place, kind);
  if (!site)
    site = find_point(loose_points, place, kind);
  return site ? site : add_point(NULL, place, kind);
}

void statement_bind(const struct statement *statement, struct tally **values) {
  if (!*values)
    *values = allocate(statement->variable_count, sizeof **values);
  for (size_t i = 0; i < statement->variable_count; i++) {
    struct tally *tally = &(*values)[i];
    extremes_add(&tally->extremes, statement->latest[i], !tally->count++);
    tally->sum += (double)statement->latest[i];
  }
}
