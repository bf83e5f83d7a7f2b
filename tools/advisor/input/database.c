#include "input/database.h"

#include "base/text.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { APPLICATION_ID = 1094927170, NEWEST_VERSION = 1 };

void database_damaged(const struct recording *recording, const char *how) {
  fail("%s is damaged (%s); record the run again", recording->path, how);
}

static _Noreturn void foreign(const struct recording *recording) {
  fail("%s is not an acccluster recording; build with 'acc-cc --instrument' and run the program to "
       "make one",
       recording->path);
}

void database_each(const struct recording *recording, const char *query,
                   void (*take)(sqlite3_stmt *row, void *context), void *context) {
  sqlite3_stmt *row = NULL;
  int status = sqlite3_prepare_v2(recording->database, query, -1, &row, NULL);
  while ((status == SQLITE_OK || status == SQLITE_ROW) &&
         (status = sqlite3_step(row)) == SQLITE_ROW)
    take(row, context);
  if (status == SQLITE_NOTADB)
    foreign(recording);
  if (status == SQLITE_BUSY)
    fail("%s is locked; wait for the program that is writing it", recording->path);
  if (status != SQLITE_DONE)
    database_damaged(recording, sqlite3_errmsg(recording->database));
  sqlite3_finalize(row);
}

const char *column_text(sqlite3_stmt *row, int column) {
  const char *text = (const char *)sqlite3_column_text(row, column);
  return text ? pool_copy(text, strlen(text) + 1) : NULL;
}

static void take_integer(sqlite3_stmt *row, void *value) {
  *(int *)value = sqlite3_column_int(row, 0);
}

static void take_verdict(sqlite3_stmt *row, void *recording) {
  if (!text_is(column_text(row, 0), "ok"))
    database_damaged(recording, "its pages are inconsistent");
}

void database_open(struct recording *recording) {
  const char *path = recording->path;
  struct stat status;
  if (stat(path, &status) || access(path, R_OK))
    fail("cannot read %s: %s", path, strerror(errno));
  if (!S_ISREG(status.st_mode))
    foreign(recording);
  /* SQLite gives a meaning to some bare names, such as ":memory:". */
  if (sqlite3_open_v2(*path == '/' ? path : text_format("./%s", path), &recording->database,
                      SQLITE_OPEN_READONLY, NULL))
    fail("cannot read %s: %s", path, sqlite3_errmsg(recording->database));
  int application = 0, version = 0;
  database_each(recording, "PRAGMA application_id", take_integer, &application);
  database_each(recording, "PRAGMA user_version", take_integer, &version);
  if (application != APPLICATION_ID || version < 1)
    foreign(recording);
  if (version > NEWEST_VERSION)
    fail("%s was recorded by a newer acccluster (format %d, and this one reads up to %d); use that "
         "version's acc-advise",
         path, version, NEWEST_VERSION);
  database_each(recording, "PRAGMA quick_check(1)", take_verdict, recording);
}
