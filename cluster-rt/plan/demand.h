/* What each rank would read and write if a launch were shared out in a given way. */
#ifndef ACCCLUSTER_PLAN_DEMAND_H
#define ACCCLUSTER_PLAN_DEMAND_H

#include "plan/form.h"
#include "plan/launch.h"

struct use {
  struct ranges reads; /* includes what it may or may not write, whose old values must survive */
  struct ranges writes;
};

struct demand {
  int slot_count, rank_count;
  struct use *uses;
};

/* The bytes of its slot that an access may touch, as footprint_ranges gives them. */
struct ranges demand_touched(const struct launch *launch, const struct form *forms,
                             const struct acc_access *access, bool *certain);

/* The caller ends the result with demand_free. */
struct demand demand_of(const struct launch *launch, int loop, const struct share *shares,
                        int rank_count);
/* Likewise, but only of the accesses that are sure to happen. */
struct demand demand_certain(const struct launch *launch, int loop, const struct share *shares,
                             int rank_count);
void demand_free(struct demand *demand);

static inline struct use *demand_use(const struct demand *demand, int slot, int rank) {
  return &demand->uses[slot * demand->rank_count + rank];
}

/* What any rank writes in the slot. The caller owns the result. */
struct ranges demand_writes(const struct demand *demand, int slot);

enum conflict { NO_CONFLICT, WRITES_OVERLAP, READS_OTHERS_WRITES };
enum conflict demand_conflict(const struct demand *demand, int slot);

/* The bytes read and written, summed over ranks. */
int64_t demand_bytes(const struct demand *demand);

/* The bytes that would be fetched, or written away from their owners. */
int64_t demand_cost(const struct demand *demand, const struct launch *launch);

#endif
