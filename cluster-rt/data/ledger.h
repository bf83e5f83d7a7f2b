/* What each line of the program has cost its host thread, and which bytes it has moved. */
#ifndef ACCCLUSTER_DATA_LEDGER_H
#define ACCCLUSTER_DATA_LEDGER_H

#include "device/command.h"

struct costs {
  int64_t nanoseconds, to_device, from_device, between_ranks;
};

struct line {
  struct line *next;    /* in its bucket */
  struct acc_site site; /* a copy */
  int64_t number, calls;
  struct costs costs;
};

enum { LEDGER_BUCKETS = 256 };

/* Set the first field and zero the rest. It lasts as long as the process. */
struct ledger {
  enum detail detail;
  struct line *buckets[LEDGER_BUCKETS];
  struct line **lines; /* by number, which is the order of first call */
  size_t count, capacity;
  struct span *spans; /* the calls; their subjects are lines */
  size_t span_count, span_capacity;
};

/* Charges one call with the difference between two readings of the running totals. */
void ledger_charge(struct ledger *ledger, const struct acc_site *site, struct costs before,
                   struct costs after);

#endif
