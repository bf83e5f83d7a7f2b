/* Runs one rank's commands on its device. It knows nothing of how they reach it. */
#ifndef ACCCLUSTER_DEVICE_EXECUTOR_H
#define ACCCLUSTER_DEVICE_EXECUTOR_H

#include "comm/manner.h"
#include "device/command.h"
#include "device/landlord.h"

/* Bytes to send to, or receive from, another rank's executor. */
struct parcel {
  int peer;
  bool outgoing;
  char *data;
  int64_t bytes;
};

/* One rank's part of an exchange. Both ends list the parcels between them in the same order, and a
 * rank lists a parcel that it passes on after the one that brings it. */
struct convoy {
  const struct parcel *parcels;
  const size_t
      *awaited; /* for each parcel, how many incoming ones come before it can go; or null */
  size_t count;
  enum manner manner; /* in a collective, each parcel has a spare byte after its data */
  int root;           /* of a broadcast */
};

/* Moves the parcels, and blocks. If `sound` is false, the receivers learn that their parcels are
 * worthless. Returns whether every parcel that came in is good. */
typedef bool parcel_exchange(const struct convoy *convoy, bool sound);

static inline bool carry_parcel(parcel_exchange *carry, struct parcel parcel, bool sound) {
  return carry(&(struct convoy){.parcels = &parcel, .count = 1}, sound);
}

/* `exchange` may be null if there are no other ranks, and `landlord` is unless the device is
 * shared. An executor lasts as long as its process. */
struct executor *executor_new(int node_rank, parcel_exchange *exchange,
                              const struct landlord *landlord);

/* The payload and the reply are as long as the command's header says. Returns false, leaving the
 * reply undefined, if the executor has failed, now or before; COMMAND_EXPLAIN tells why. */
bool executor_run(struct executor *executor, const struct command *command, const void *payload,
                  void *reply);

/* The addresses in the latest command's reply that hold nothing, and need not be sent on. */
struct range executor_unused_reply(const struct executor *executor);

/* For the landlord. Both block. The first may be called between commands, or from inside the
 * landlord or the exchange, and ignores a handle that has no buffer. */
void executor_spill(struct executor *executor, int64_t handle);
void executor_finish(struct executor *executor);

#endif
