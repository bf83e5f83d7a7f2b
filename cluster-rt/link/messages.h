/* MPI messages of any size, and waits that leave the processor to others. MPI's own blocking calls
 * spin, which starves the other ranks and a CPU device's threads. Private to link/. An error in an
 * MPI call ends the job, by MPI's default handler. */
#ifndef ACCCLUSTER_LINK_MESSAGES_H
#define ACCCLUSTER_LINK_MESSAGES_H

#include "device/executor.h"

enum tag { TAG_COMMAND, TAG_PAYLOAD, TAG_REPLY, TAG_PARCEL, TAG_VERDICT };

/* Messages under way. {0} is none, and it can be used again after batch_wait. */
struct batch {
  struct pending *items;
  size_t count, capacity;
  size_t ended;   /* so many of the first are known to have */
  bool is_spoilt; /* one of those came from a sender that has failed */
};

/* The memory is in use until batch_wait. With `sound` false, the receiver learns that the sender
 * has failed, in place of the data. */
void batch_send(struct batch *batch, int rank, enum tag tag, const void *data, int64_t bytes,
                bool sound);
void batch_receive(struct batch *batch, int rank, enum tag tag, void *data, int64_t bytes);

/* Collectives over all ranks. The second has a count and an offset for each rank, in each
 * direction, and these too are in use until batch_wait. */
void batch_broadcast(struct batch *batch, int root, void *data, int bytes);
struct spread {
  char *base;
  int *counts, *offsets;
};
void batch_all_to_all(struct batch *batch, struct spread out, struct spread in);

/* Whether the first `count` have ended. It does not block. */
bool batch_has_reached(struct batch *batch, size_t count);

/* Returns whether every sender was sound. */
bool batch_wait(struct batch *batch);

/* These block. With `until_taken`, sending ends only once the receiver has got that far. */
void send_command(int rank, const struct command *command, bool until_taken);
void receive_command(struct command *command);

/* Whether such a message has come from any rank. It does not block. */
bool has_message(enum tag tag);

/* Every rank calls this last. */
void leave_mpi(void);

/* Ends every rank at once, where they cannot be ended in order. */
_Noreturn void abandon_mpi(int status);

#endif
