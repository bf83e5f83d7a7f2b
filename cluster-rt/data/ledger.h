/* What each line of the program has cost its host thread, and which bytes it has moved. */
#ifndef ACCCLUSTER_DATA_LEDGER_H
#define ACCCLUSTER_DATA_LEDGER_H

#include "device/command.h"

struct costs {
  int64_t nanoseconds, to_device, from_device, between_ranks;
};

/* One run of a directive may make a call of each kind, and any number of the last. */
enum call_kind { CALL_DIRECTIVE, CALL_WAIT, CALL_LAUNCH, CALL_ATTENDANT, CALL_KINDS };

struct line {
  struct line *next;    /* in its bucket */
  struct acc_site site; /* a copy */
  int64_t number, calls[CALL_KINDS];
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
void ledger_charge(struct ledger *ledger, const struct acc_site *site, enum call_kind kind,
                   struct costs before, struct costs after);

/* How often the line's directive or routine ran. */
int64_t line_runs(const struct line *line);

#endif
