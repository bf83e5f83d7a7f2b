/* Runs one rank's commands on its device. It knows nothing of how they reach it. */
#ifndef ACCCLUSTER_DEVICE_EXECUTOR_H
#define ACCCLUSTER_DEVICE_EXECUTOR_H

#include "device/command.h"

/* Bytes to send to, or receive from, another rank's executor. */
struct parcel {
  int peer;
  bool outgoing;
  char *data;
  int64_t bytes;
};

/* Moves all the parcels at once, and blocks. Both ends list those between them in the same order.
 * If `sound` is false, the receivers learn that their parcels are worthless. Returns whether every
 * parcel that came in is good. */
typedef bool parcel_exchange(const struct parcel *parcels, size_t count, bool sound);

/* `exchange` may be null if there are no other ranks. An executor lasts as long as its process. */
struct executor *executor_new(int node_rank, parcel_exchange *exchange);

/* The payload and the reply are as long as the command's header says. Returns false, leaving the
 * reply undefined, if the executor has failed, now or before; COMMAND_EXPLAIN tells why. */
bool executor_run(struct executor *executor, const struct command *command, const void *payload,
                  void *reply);

#endif
