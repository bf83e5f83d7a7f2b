/* Inserts rows into a database. After a failure, it does nothing. */
#ifndef ACCCLUSTER_INSTRUMENT_ROWS_H
#define ACCCLUSTER_INSTRUMENT_ROWS_H

#include <sqlite3.h>
#include <stdbool.h>
#include <stdint.h>

enum { MOST_TABLES = 24 };

/* Start with a database and zeros. */
struct inserter {
  sqlite3 *database;
  int status; /* SQLITE_OK, or the first failure */
  int table_count;
  const char *tables[MOST_TABLES];
  sqlite3_stmt *statements[MOST_TABLES];
};

/* {0} is null. */
struct field {
  enum { FIELD_NULL, FIELD_NUMBER, FIELD_REAL, FIELD_TEXT, FIELD_BYTES } type;
  int64_t number; /* or the count of bytes */
  double real;
  const char *text;
};

static inline struct field number_if(bool is_known, int64_t value) {
  return (struct field){is_known ? FIELD_NUMBER : FIELD_NULL, .number = value};
}
static inline struct field number(int64_t value) { return number_if(true, value); }
static inline struct field reference(int64_t id) { return number_if(id, id); }
static inline struct field text(const char *value) {
  return (struct field){value ? FIELD_TEXT : FIELD_NULL, .text = value};
}

/* Every column, in order. Returns the row's id. */
#define INSERT(inserter, table, ...)                                                               \
  insert_row(inserter, table, (struct field[]){__VA_ARGS__},                                       \
             sizeof((struct field[]){__VA_ARGS__}) / sizeof(struct field))
int64_t insert_row(struct inserter *inserter, const char *table, const struct field *fields,
                   int count);

void inserter_execute(struct inserter *inserter, const char *script);

/* Closes the database too. */
void inserter_close(struct inserter *inserter);

#endif
