/* What each clause of a point does with each array. */
#ifndef ACCCLUSTER_INSTRUMENT_USES_H
#define ACCCLUSTER_INSTRUMENT_USES_H

#include "shadow.h"
#include "sites.h"

/* In place of a clause's number. A kernel's arrays count down from FIRST_ARGUMENT, and then their
 * implicit copies do. */
enum { NO_CLAUSE = -1, FIRST_ARGUMENT = -2 };

/* One execution's naming of some memory. */
struct mention {
  struct site *point;
  int64_t clause, level;
  const char *kind;
  const char *name; /* null if a routine was given an address */
  int64_t base;     /* the address of index 0 */
  int64_t element_bytes, dimension_count;
  const struct acc_dimension *dimensions;
  struct range host;
};

struct subscript {
  struct extremes lower, length, stride;
};

struct usage {
  struct usage *next; /* of its point */
  struct array *array;
  int64_t clause, level;
  const char *kind, *name;
  int64_t element_bytes, dimension_count;
  struct subscript subscripts[ACC_MAX_DIMENSIONS];
  struct extremes base, ticks;
  struct tally *values; /* as in its point */
  int64_t executions, creations, releases;
  int64_t copies[2], bytes[2]; /* by the side that they went to */
  struct byteset named, moved;
  int64_t latest_execution; /* of its point */
  struct range latest_named;
};

/* Gives the object tags and an array if it has none. An execution of the point counts once. */
struct usage *use_for(const struct mention *mention, struct object *object);

/* Adds objects for the addresses that no known allocation has. */
void uses_adopt(struct range host);

/* Removes those again: nothing would say when their memory is freed. */
void uses_disown(struct range host);

#endif
