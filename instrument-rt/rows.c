#include "rows.h"

#include <assert.h>
#include <string.h>

static void check(struct inserter *inserter, int status) {
  if (inserter->status == SQLITE_OK && status != SQLITE_DONE)
    inserter->status = status;
}

void inserter_execute(struct inserter *inserter, const char *script) {
  if (inserter->status == SQLITE_OK)
    check(inserter, sqlite3_exec(inserter->database, script, NULL, NULL, NULL));
}

static sqlite3_stmt *statement_for(struct inserter *inserter, const char *table, int columns) {
  for (int i = 0; i < inserter->table_count; i++)
    if (strcmp(inserter->tables[i], table) == 0)
      return inserter->statements[i];
  assert(inserter->table_count < MOST_TABLES);
  sqlite3_str *draft = sqlite3_str_new(inserter->database);
  sqlite3_str_appendf(draft, "INSERT INTO %s VALUES (?", table);
  for (int i = 1; i < columns; i++)
    sqlite3_str_appendall(draft, ",?");
  sqlite3_str_appendall(draft, ")");
  char *query = sqlite3_str_finish(draft);
  sqlite3_stmt **statement = &inserter->statements[inserter->table_count];
  inserter->tables[inserter->table_count++] = table;
  check(inserter, sqlite3_prepare_v2(inserter->database, query, -1, statement, NULL));
  sqlite3_free(query);
  return *statement;
}

static int bind(sqlite3_stmt *statement, int place, const struct field *field) {
  switch (field->type) {
  case FIELD_NUMBER:
    return sqlite3_bind_int64(statement, place, field->number);
  case FIELD_REAL:
    return sqlite3_bind_double(statement, place, field->real);
  case FIELD_TEXT:
    return sqlite3_bind_text(statement, place, field->text, -1, SQLITE_STATIC);
  case FIELD_BYTES:
    return sqlite3_bind_blob64(statement, place, field->text, field->number, SQLITE_STATIC);
  default:
    return sqlite3_bind_null(statement, place);
  }
}

int64_t insert_row(struct inserter *inserter, const char *table, const struct field *fields,
                   int count) {
  sqlite3_stmt *statement = inserter->status ? NULL : statement_for(inserter, table, count);
  if (!statement)
    return 0;
  for (int i = 0; i < count; i++)
    check(inserter, bind(statement, i + 1, &fields[i]));
  check(inserter, sqlite3_step(statement));
  sqlite3_reset(statement);
  return sqlite3_last_insert_rowid(inserter->database);
}

void inserter_close(struct inserter *inserter) {
  for (int i = 0; i < inserter->table_count; i++)
    sqlite3_finalize(inserter->statements[i]);
  sqlite3_close(inserter->database);
}
