#include "base/text.h"
#include "input/database.h"
#include "input/facts.h"
#include "input/notation.h"
#include "support/box.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_ID = 1 << 24, MAX_PIECES = 1 << 22 };

static const int64_t MAX_BYTES = INT64_C(1) << 48;

/* Rows by their id. */
typedef LIST(void *) table;

struct set {
  struct ranges bytes;
  bool is_coarse;
};

struct loader {
  struct program *program;
  struct recording *recording;
  table files, units, visits, arrays, sets, signatures;
};

static int64_t integer(sqlite3_stmt *row, int column) { return sqlite3_column_int64(row, column); }

static bool is_null(sqlite3_stmt *row, int column) {
  return sqlite3_column_type(row, column) == SQLITE_NULL;
}

static int64_t bounded(const struct loader *loader, sqlite3_stmt *row, int column, int64_t most) {
  if (is_null(row, column) || integer(row, column) < 0 || integer(row, column) > most)
    database_damaged(loader->recording,
                     text_format("its '%s' is out of range", sqlite3_column_name(row, column)));
  return integer(row, column);
}

static const char *text(const struct loader *loader, sqlite3_stmt *row, int column) {
  if (is_null(row, column))
    bounded(loader, row, column, 0);
  return column_text(row, column);
}

static void **entry(const struct loader *loader, table *rows, sqlite3_stmt *row, int column) {
  size_t id = (size_t)bounded(loader, row, column, MAX_ID);
  while (rows->count <= id)
    PUSH(*rows, NULL);
  return &rows->items[id];
}

static void *required(const struct loader *loader, const void *found, sqlite3_stmt *row,
                      int column) {
  if (!found)
    database_damaged(loader->recording,
                     text_format("a '%s' is missing", sqlite3_column_name(row, column)));
  return (void *)found;
}

static void *referent(const struct loader *loader, table *rows, sqlite3_stmt *row, int column) {
  return required(loader, *entry(loader, rows, row, column), row, column);
}

static const struct site *site_in(const struct loader *loader, sqlite3_stmt *row, int column) {
  size_t id = (size_t)integer(row, column);
  const struct recording *recording = loader->recording;
  return required(loader, id < recording->sites.count ? recording->sites.items[id] : NULL, row,
                  column);
}

static struct set set_in(struct loader *loader, sqlite3_stmt *row, int column) {
  return is_null(row, column) ? (struct set){0}
                              : *(struct set *)referent(loader, &loader->sets, row, column);
}

static void take_run(sqlite3_stmt *row, void *context) {
  struct loader *loader = context;
  loader->recording->command = text(loader, row, 0);
  loader->recording->ending = text(loader, row, 1);
  loader->recording->starts_mpi = integer(row, 2);
  loader->recording->rank_count = bounded(loader, row, 4, MAX_ID);
  loader->recording->rank = bounded(loader, row, 3, MAX_ID);
}

static struct source *source_new(const char *name, const char *path, sqlite3_stmt *row) {
  struct source source = {.name = name, .path = path};
  const void *bytes = sqlite3_column_blob(row, 3);
  source.bytes = bytes ? (size_t)sqlite3_column_bytes(row, 3) : 0;
  char *copy = pool_allocate(source.bytes + 1, 1);
  source.text = bytes ? memcpy(copy, bytes, source.bytes) : copy;
  for (size_t at = 0; at <= source.bytes; at++)
    if (!at || source.text[at - 1] == '\n')
      PUSH(source.lines, at);
  return pool_copy(&source, sizeof source);
}

static void take_file(sqlite3_stmt *row, void *context) {
  struct loader *loader = context;
  struct program *program = loader->program;
  const char *name = text(loader, row, 1), *path = is_null(row, 2) ? name : text(loader, row, 2);
  struct source *source = source_new(name, path, row);
  const struct source *known = program_source(program, path);
  if (source->bytes && program->recordings.count &&
      (!known || known->bytes != source->bytes || memcmp(known->text, source->text, known->bytes)))
    fail("%s and %s are of different %s; record every run with the same build",
         program->recordings.items[0]->path, loader->recording->path,
         known ? text_format("versions of %s", name) : "programs");
  if (!known)
    PUSH(program->sources, source);
  *entry(loader, &loader->files, row, 0) = known ? (void *)known : source;
}

static void take_unit(sqlite3_stmt *row, void *context) {
  struct loader *loader = context;
  struct unit *unit = facts_read(loader->program, text(loader, row, 1));
  if (!unit)
    database_damaged(loader->recording, "the compiler's facts cannot be read");
  *entry(loader, &loader->units, row, 0) = unit;
}

#define SITE_COLUMNS                                                                               \
  "SELECT id, kind, file, line, column, executions, unit, statement, number, function, name, "     \
  "callee, kernel, fallback, fatal FROM sites "

static const struct statement *statement_in(struct loader *loader, sqlite3_stmt *row) {
  if (is_null(row, 6) || is_null(row, 7))
    return NULL;
  const struct unit *unit = referent(loader, &loader->units, row, 6);
  return unit->statements.items[bounded(loader, row, 7, (int64_t)unit->statements.count - 1)];
}

static struct site *site_new(struct loader *loader, sqlite3_stmt *row) {
  const char *kind = text(loader, row, 1);
  struct site site = {
      .place = {referent(loader, &loader->files, row, 2), integer(row, 3), integer(row, 4)},
      .side = is_null(row, 12) ? HOST : DEVICE,
      .kind = kind,
      .function = column_text(row, 9),
      .name = column_text(row, 10),
      .callee = column_text(row, 11),
      .reads = text_among(kind, "read update escape"),
      .writes = text_among(kind, "write update escape"),
      .is_fallback = integer(row, 13),
      .is_fatal = integer(row, 14)};
  site.statement =
      site.side == HOST
          ? statement_in(loader, row)
          : ((struct visit *)referent(loader, &loader->visits, row, 12))->point.statement;
  return pool_copy(&site, sizeof site);
}

static void set_site(struct loader *loader, sqlite3_stmt *row, const struct site *site) {
  size_t id = (size_t)bounded(loader, row, 0, MAX_ID);
  while (loader->recording->sites.count <= id)
    PUSH(loader->recording->sites, NULL);
  loader->recording->sites.items[id] = site;
}

static void take_point(sqlite3_stmt *row, void *context) {
  struct loader *loader = context;
  struct site *site = site_new(loader, row);
  site->reads = site->writes = false;
  struct visit visit = {{site->statement, STAGE_ENTER},
                        .executions = bounded(loader, row, 5, MAX_BYTES)};
  static const char *const STAGES[] = {"before", "after", "enter", "launch", "exit"};
  for (enum stage stage = STAGE_BEFORE; stage <= STAGE_EXIT; stage++)
    if (text_is(site->kind, STAGES[stage]))
      visit.point.stage = stage;
  PUSH(loader->recording->visits, pool_copy(&visit, sizeof visit));
  *entry(loader, &loader->visits, row, 0) = LAST(loader->recording->visits);
  set_site(loader, row, site);
}

static void take_site(sqlite3_stmt *row, void *context) {
  struct loader *loader = context;
  struct unit *unit = referent(loader, &loader->units, row, 6);
  struct site **site = &unit->sites.items[bounded(loader, row, 8, (int64_t)unit->sites.count - 1)];
  if (!*site)
    PUSH(loader->program->sites, *site = site_new(loader, row));
  (*site)->ran |= integer(row, 5) > 0;
  set_site(loader, row, *site);
}

static void take_set(sqlite3_stmt *row, void *context) {
  struct loader *loader = context;
  struct set set = {.is_coarse = integer(row, 1)};
  *entry(loader, &loader->sets, row, 0) = pool_copy(&set, sizeof set);
}

static void take_box(sqlite3_stmt *row, void *context) {
  struct loader *loader = context;
  struct set *set = referent(loader, &loader->sets, row, 0);
  struct box box = {.start = bounded(loader, row, 1, MAX_BYTES),
                    .bytes = bounded(loader, row, 2, MAX_BYTES)};
  for (int column = 3; column < 9; column += 2) {
    int64_t stride = bounded(loader, row, column + 1, MAX_BYTES);
    if (stride && bounded(loader, row, column, MAX_BYTES / stride) > 1)
      box.axes[box.axis_count++] = (struct box_axis){stride, integer(row, column)};
  }
  bool exact = true;
  struct ranges bytes =
      box.bytes ? box_ranges(box, box_hull(&box), MAX_PIECES, &exact) : (struct ranges){0};
  set->is_coarse |= !exact;
  ranges_add(&set->bytes, &bytes);
  ranges_free(&bytes);
}

static void take_array(sqlite3_stmt *row, void *context) {
  struct loader *loader = context;
  struct array array = {.recording = loader->recording,
                        .id = integer(row, 0),
                        .name = text(loader, row, 1),
                        .storage = text(loader, row, 2),
                        .site = is_null(row, 3) ? NULL : site_in(loader, row, 3),
                        .bytes = bounded(loader, row, 4, MAX_BYTES),
                        .element_bytes = bounded(loader, row, 5, MAX_BYTES),
                        .allocations = integer(row, 6),
                        .doubt = column_text(row, 7)};
  array.element_bytes += !array.element_bytes;
  PUSH(loader->recording->arrays, pool_copy(&array, sizeof array));
  *entry(loader, &loader->arrays, row, 0) = LAST(loader->recording->arrays);
}

static const struct item *item_of(const struct statement *directive, int64_t index) {
  EACH (clause, directive->clauses)
    EACH (item, (*clause)->items)
      if ((*item)->index == index)
        return *item;
  return NULL;
}

/* A use has a row for each of its dimensions, or one with none. */
static void take_use(sqlite3_stmt *row, void *context) {
  struct loader *loader = context;
  struct array *array = referent(loader, &loader->arrays, row, 0);
  const struct visit *visit = referent(loader, &loader->visits, row, 1);
  struct use use = {.point = visit->point,
                    .place = loader->recording->sites.items[integer(row, 1)]->place,
                    .kind = text(loader, row, 3),
                    .name = text(loader, row, 4),
                    .level = integer(row, 5),
                    .base = integer(row, 6) % MAX_BYTES,
                    .base_varies = is_null(row, 6),
                    .element_bytes = bounded(loader, row, 7, MAX_BYTES),
                    .executions = bounded(loader, row, 8, MAX_BYTES),
                    .creations = integer(row, 9),
                    .releases = integer(row, 10),
                    .copies = {[DEVICE] = integer(row, 11), [HOST] = integer(row, 13)},
                    .bytes = {[DEVICE] = integer(row, 12), [HOST] = integer(row, 14)},
                    .named = set_in(loader, row, 15).bytes,
                    .moved = set_in(loader, row, 16).bytes};
  if (use.point.statement && !is_null(row, 2))
    use.item = item_of(use.point.statement, integer(row, 2));
  if (!integer(row, 17) || !array->uses.count)
    PUSH(array->uses, use);
  if (!is_null(row, 17))
    PUSH(LAST(array->uses).subscripts, (struct subscript){{integer(row, 18), integer(row, 19)},
                                                          {integer(row, 20), integer(row, 21)},
                                                          {integer(row, 22), integer(row, 23)}});
}

static void take_binding(sqlite3_stmt *row, void *context) {
  struct loader *loader = context;
  struct visit *visit = referent(loader, &loader->visits, row, 0);
  struct binding binding = {text(loader, row, 2),
                            is_null(row, 1) ? NULL : referent(loader, &loader->arrays, row, 1),
                            {integer(row, 3), integer(row, 4)},
                            sqlite3_column_double(row, 5)};
  PUSH(visit->bindings, binding);
}

static struct signature *signature_in(struct loader *loader, sqlite3_stmt *row, int column) {
  void **signature = entry(loader, &loader->signatures, row, column);
  return *signature ? *signature : (*signature = pool_allocate(1, sizeof(struct signature)));
}

static void take_passage(sqlite3_stmt *row, void *context) {
  struct loader *loader = context;
  struct signature *signature = signature_in(loader, row, 0);
  struct passage passage = {((struct visit *)referent(loader, &loader->visits, row, 2))->point,
                            integer(row, 3), integer(row, 4), integer(row, 5), integer(row, 6)};
  PUSH(signature->passages, passage);
}

static void take_flow(sqlite3_stmt *row, void *context) {
  struct loader *loader = context;
  struct array *array = referent(loader, &loader->arrays, row, 0);
  struct set set = set_in(loader, row, 7);
  struct flow flow = {.is_written = !is_null(row, 1),
                      .from = integer(row, 1) ? DEVICE : HOST,
                      .writer = is_null(row, 2) ? NULL : site_in(loader, row, 2),
                      .signature = is_null(row, 3) ? NULL : signature_in(loader, row, 3),
                      .to = integer(row, 4) ? DEVICE : HOST,
                      .reader = site_in(loader, row, 5),
                      .is_stale = integer(row, 6),
                      .is_coarse = set.is_coarse,
                      .elements = set.bytes};
  PUSH(array->flows, flow);
}

static void take_touch(sqlite3_stmt *row, void *context) {
  struct loader *loader = context;
  struct array *array = referent(loader, &loader->arrays, row, 0);
  PUSH(array->touches, (struct touch){site_in(loader, row, 1), integer(row, 2)});
}

static const struct {
  const char *query;
  void (*take)(sqlite3_stmt *row, void *context);
} TABLES[] = {
    {"SELECT command, ending, starts_mpi, rank, rank_count FROM run", take_run},
    {"SELECT id, name, path, text FROM files ORDER BY text IS NULL, id", take_file},
    {"SELECT id, facts FROM units", take_unit},
    {SITE_COLUMNS "WHERE number IS NULL", take_point},
    {SITE_COLUMNS "WHERE number IS NOT NULL", take_site},
    {"SELECT id, coarse FROM sets", take_set},
    {"SELECT set_id, start, bytes, count1, stride1, count2, stride2, count3, stride3 FROM boxes",
     take_box},
    {"SELECT id, name, storage, site, bytes, element_bytes, allocations, doubt FROM arrays",
     take_array},
    {"SELECT array, point, clause, kind, name, level, base, element_bytes, executions, creations, "
     "releases, uploads, uploaded_bytes, downloads, downloaded_bytes, named, moved, position, "
     "least_lower, most_lower, least_length, most_length, least_stride, most_stride "
     "FROM uses LEFT JOIN dimensions ON use = id ORDER BY id, position",
     take_use},
    {"SELECT site, array, name, least, most, mean FROM bindings", take_binding},
    {"SELECT signature, first, point, created, uploaded, downloaded, released FROM passages UNION "
     "SELECT signature, last, point, created, uploaded, downloaded, released FROM passages "
     "ORDER BY 1, 2",
     take_passage},
    {"SELECT array, writer_side = 'device', writer, signature, reader_side = 'device', reader, "
     "stale, elements FROM flows",
     take_flow},
    {"SELECT array, site, writes FROM touches", take_touch},
};

void recording_load(struct program *program, const char *path) {
  struct recording *recording = pool_allocate(1, sizeof *recording);
  recording->path = path;
  database_open(recording);
  struct loader loader = {.program = program, .recording = recording};
  for (size_t i = 0; i < sizeof TABLES / sizeof *TABLES; i++)
    database_each(recording, TABLES[i].query, TABLES[i].take, &loader);
  if (!recording->ending)
    database_damaged(recording, "it has no run");
  PUSH(program->recordings, recording);
}

const struct visit *recording_visit(const struct recording *recording, struct point point) {
  EACH (visit, recording->visits)
    if (same_point((*visit)->point, point) && (*visit)->executions)
      return *visit;
  return NULL;
}

bool visit_value(const struct visit *visit, const struct array *array, const char *name,
                 int64_t *value) {
  EACH (binding, visit->bindings)
    if ((!binding->array || binding->array == array) && text_is(binding->name, name) &&
        binding->value.least == binding->value.most) {
      *value = binding->value.least;
      return true;
    }
  return false;
}

bool visits_evaluate(const struct visit *const visits[2], const struct statement *statement,
                     const struct array *array, const char *text, int64_t *value) {
  meanings scope = {0};
  EACH (variable, statement->scope)
    for (int i = 0; i < 2; i++)
      if (visits[i] && visit_value(visits[i], array, (*variable)->name, value))
        PUSH(scope, (struct meaning){(*variable)->name, formula_constant(*value)});
  bool is_known = formula_is_constant(formula_parse(text, &scope), value);
  pool_free(scope.items);
  return is_known;
}
