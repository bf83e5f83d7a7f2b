#include "database.h"

#include "save.h"
#include "survey.h"

#include <stdlib.h>

static const char schema[] = {
#include "schema.inc"
    0};

static void save_run(struct inserter *inserter, const struct run *run) {
  INSERT(inserter, "run", text(run->command), text(run->directory), number(run->starts_mpi),
         number(run->rank), number(run->rank_count), text(run->ending), reference(run->signal),
         {FIELD_REAL, .real = run->seconds});
}

static void save_itinerary(struct inserter *inserter, int rank) {
  char *json = survey_json();
  INSERT(inserter, "itineraries", number(rank), text(json));
  free(json);
}

/* In memory, so that the file is written in one go, and a failure has the system's own reason. */
struct image database_image(const struct run *run) {
  struct inserter inserter = {0};
  inserter.status = sqlite3_open_v2(":memory:", &inserter.database,
                                    SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX, NULL);
  inserter_execute(&inserter, "BEGIN");
  inserter_execute(&inserter, schema);
  save_run(&inserter, run);
  save_program(&inserter);
  save_arrays(&inserter);
  save_itinerary(&inserter, run->rank);
  inserter_execute(&inserter, "COMMIT");
  sqlite3_int64 size = 0;
  unsigned char *bytes =
      inserter.status ? NULL : sqlite3_serialize(inserter.database, "main", &size, 0);
  inserter_close(&inserter);
  return (struct image){bytes, size,
                        sqlite3_errstr(inserter.status ? inserter.status : SQLITE_NOMEM)};
}

void image_free(struct image image) { sqlite3_free(image.bytes); }
