/* Turns all that has been recorded into the bytes of an SQLite file. */
#ifndef ACCCLUSTER_INSTRUMENT_DATABASE_H
#define ACCCLUSTER_INSTRUMENT_DATABASE_H

#include <stdint.h>

enum { APPLICATION_ID = 0x41434342 }; /* as in schema.sql */

/* The columns of the table of that name. */
struct run {
  const char *command, *directory;
  int starts_mpi, rank, rank_count;
  const char *ending;
  int signal;
  double seconds;
};

struct image {
  unsigned char *bytes; /* null if it could not be made */
  int64_t size;
  const char *failure;
};

struct image database_image(const struct run *run);
void image_free(struct image image);

#endif
