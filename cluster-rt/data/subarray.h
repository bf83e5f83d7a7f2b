/* The geometry of one variable in a data clause. */
#ifndef ACCCLUSTER_DATA_SUBARRAY_H
#define ACCCLUSTER_DATA_SUBARRAY_H

#include "plan/layout.h"
#include "support/box.h"

enum subarray_state {
  SUBARRAY_EMPTY, /* a length is zero, or the pointer is null */
  SUBARRAY_CONTIGUOUS,
  SUBARRAY_GAPPED,
  SUBARRAY_NEGATIVE, /* a length is */
  SUBARRAY_TOO_LARGE,
};

struct subarray {
  enum subarray_state state;
  /* Host addresses; both are empty unless it is contiguous or gapped. */
  struct box box;
  struct range hull;
};

struct subarray subarray_of(const struct acc_clause *clause);

/* The clause's hint, whichever dimension has it. */
enum acc_hint subarray_hint(const struct acc_clause *clause);

/* How to deal out a mapping of `host`, which covers the clause's contiguous subarray. */
struct deal subarray_deal(const struct acc_clause *clause, struct range host, int rank_count);

/* Writes it as the user would, in quotes: 'u[0:4096]'. */
enum { DESCRIPTION_BYTES = 512 };
void subarray_describe(const struct acc_clause *clause, char description[DESCRIPTION_BYTES]);

#endif
