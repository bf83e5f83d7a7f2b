/* The transfers between ranks that come before a launch. */
#ifndef ACCCLUSTER_PLAN_TRAFFIC_H
#define ACCCLUSTER_PLAN_TRAFFIC_H

#include "plan/directory.h"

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

/* Numbers the parcels, sends those with many receivers down trees, and orders the transfers by
 * round. Returns the number of parcels. */
int transfers_route(struct transfers *transfers);

/* Rank r sends or receives the transfers numbered from numbers[starts[r]] up to that of the next
 * rank, in their order. The caller frees both arrays. */
struct transfer_index {
  size_t *starts, *numbers;
};
struct transfer_index transfers_index(const struct transfers *transfers, int rank_count);

#endif
