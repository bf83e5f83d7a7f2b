/* MPI messages of any size, and waits that leave the processor to others. MPI's own blocking calls
 * spin, which starves the other ranks and a CPU device's threads. Private to link/. An error in an
 * MPI call ends the job, by MPI's default handler. */
#ifndef ACCCLUSTER_LINK_MESSAGES_H
#define ACCCLUSTER_LINK_MESSAGES_H

#include "device/executor.h"

enum tag { TAG_COMMAND, TAG_PAYLOAD, TAG_REPLY, TAG_PARCEL };

/* Messages under way. {0} is none, and it can be used again after batch_wait. */
struct batch {
  struct pending *items;
  size_t count, capacity;
};

/* The memory is in use until batch_wait. With `sound` false, the receiver learns that the sender
 * has failed, in place of the data. */
void batch_send(struct batch *batch, int rank, enum tag tag, const void *data, int64_t bytes,
                bool sound);
void batch_receive(struct batch *batch, int rank, enum tag tag, void *data, int64_t bytes);

/* Returns whether every sender was sound. */
bool batch_wait(struct batch *batch);

/* These block. With `until_taken`, sending ends only once the receiver has got that far. */
void send_command(int rank, const struct command *command, bool until_taken);
void receive_command(struct command *command);
parcel_exchange exchange_parcels;

/* As executor_run. It also suits the waits to the device that is opened. */
bool run_command(struct executor *executor, const struct command *command, const void *payload,
                 void *reply);

/* Every rank calls this last. */
void leave_mpi(void);

#endif
