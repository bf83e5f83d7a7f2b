/* Opens a recording and reads its rows. Whatever is wrong with it ends the process with a message
 * that names the file. */
#ifndef ACCCLUSTER_ADVISOR_DATABASE_H
#define ACCCLUSTER_ADVISOR_DATABASE_H

#include "input/recording.h"

void database_open(struct recording *recording);

_Noreturn void database_damaged(const struct recording *recording, const char *how);

/* Calls `take` for each row. */
void database_each(const struct recording *recording, const char *query,
                   void (*take)(sqlite3_stmt *row, void *context), void *context);

/* A copy, or null. */
const char *column_text(sqlite3_stmt *row, int column);

#endif
