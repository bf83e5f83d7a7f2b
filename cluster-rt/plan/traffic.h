/* The transfers between ranks that come before a launch. */
#ifndef ACCCLUSTER_PLAN_TRAFFIC_H
#define ACCCLUSTER_PLAN_TRAFFIC_H

#include "comm/manner.h"
#include "plan/directory.h"
#include "plan/tuning.h"

struct transfer {
  int slot, from, to;
  struct ranges bytes;
  /* Transfers of one parcel carry the same bytes. A rank packs it once, or passes on what it was
   * sent in an earlier round. */
  int parcel, round;
};

/* {0} is none. */
struct transfers {
  struct transfer *items;
  size_t count, capacity;
};

/* Adds one transfer from each rank that the directory lists for some of `missing`. Returns the
 * bytes that any does, which the caller owns. */
struct ranges transfers_fetch(struct transfers *transfers, const struct directory *holders,
                              int slot, int rank, const struct ranges *missing);

struct routing {
  int parcel_count;
  enum manner manner;
};

/* Numbers the parcels, chooses who passes on those with many receivers, and puts the transfers in
 * the order of their rounds: the steps of a schedule, or else the levels of trees. */
struct routing transfers_route(struct transfers *transfers, int rank_count,
                               const struct tuning *tuning);

/* Rank r sends or receives the transfers numbered from numbers[starts[r]] up to that of the next
 * rank, in their order. The caller frees both arrays. */
struct transfer_index {
  size_t *starts, *numbers;
};
struct transfer_index transfers_index(const struct transfers *transfers, int rank_count);

#endif
