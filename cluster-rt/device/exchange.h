/* One rank's side of a plan's transfers. What is enqueued between its start and its finish runs on
 * the device while the parcels travel. */
#ifndef ACCCLUSTER_DEVICE_EXCHANGE_H
#define ACCCLUSTER_DEVICE_EXCHANGE_H

#include "device/executor.h"
#include "device/staging.h"
#include "device/store.h"

/* A parcel's place on this rank. */
struct berth {
  struct store *store;
  bool is_outgoing;
  struct ranges bytes;
  int64_t offset, size; /* in the staging memory */
  size_t arrival;       /* its place among those that come in, from 1; or 0 */
};

/* Set the first two fields and zero the rest. It serves one launch after another. */
struct exchange {
  struct device *device;
  parcel_exchange *carry;
  /* Launches take turns, so one need not wait until the last one's halo is on the device. */
  struct staging stagings[2];
  int turn;
  struct berth *berths;
  size_t berth_count, berth_capacity;
  const struct hop *hops;
  size_t hop_count;
  enum manner manner;
  int root;
  struct parcel *parcels; /* these two have one a hop */
  size_t *awaited;
  size_t parcel_capacity, awaited_capacity;
};

/* Reads a plan's parcels and hops, and enqueues the packing. `stores` has one a slot. */
void exchange_start(struct exchange *exchange, struct reader *plan, struct store *const *stores);

/* Blocks until the parcels have gone and come, and enqueues the unpacking. */
void exchange_finish(struct exchange *exchange);

#endif
