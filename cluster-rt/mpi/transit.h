/* The buffers of one MPI call of host code, from the call until it is complete. Device data travels
 * through mirrors. Host memory is left to MPI, and only a recorder hears of it. */
#ifndef ACCCLUSTER_MPI_TRANSIT_H
#define ACCCLUSTER_MPI_TRANSIT_H

#include "data/observer.h"
#include "link/launcher.h"
#include "mpi/mirror.h"
#include "support/reserved.h"

/* Whether a call needs a transit for this buffer. MPI_BOTTOM may stand for any addresses,
 * except in the link's own calls, which come here too and must not enter the runtime. */
static inline bool transit_is_needed(const void *buffer) {
  return reserved_may_hold(address_of(buffer)) || observer_records ||
         (buffer == MPI_BOTTOM && !launcher_is_hidden());
}

struct operand {
  void *buffer; /* what MPI is given */
  bool is_on_device;
  int64_t argument; /* the observer's name for it */
  /* Both have the program's address and one buffer, whose memory the first owns. */
  struct mirror read, written;
};

struct transit {
  const char *name;
  struct runtime *runtime;
  struct operand out, in; /* the send buffer and the receive buffer */
  bool has_status;        /* which says how much was received */
  bool is_persistent, is_active;
  MPI_Request request;
  struct transit *next;
};

/* Enters the runtime, until transit_start or transit_prepare. Either buffer may be null. */
struct transit *transit_new(const char *name, const void *out, const void *in);

/* `count` items that start `at` bytes into a buffer. */
struct items {
  int64_t at, count;
  MPI_Datatype type;
};

/* Each adds to what the call does. One that goes past the device data ends the job. */
void transit_reads(struct transit *transit, struct operand *operand, struct items items);
void transit_writes(struct transit *transit, struct operand *operand, struct items items);

/* For the only items of an operand in a point-to-point call: lets scattered device data travel
 * packed, and then changes the count and the type to say so. */
void operand_pack(struct operand *operand, int *count, MPI_Datatype *type);

/* These set the operands' buffers, and leave the runtime. The first also fetches what the call
 * reads. The second is for a persistent request, which does that at each transit_restart. */
void transit_start(struct transit *transit);
void transit_prepare(struct transit *transit);

/* Call it before a delivery. */
void transit_note_status(struct transit *transit, const MPI_Status *status);

/* These three need the runtime to be entered. `name` is the call that the statistics charge. */
void transit_restart(struct transit *transit, const char *name);
/* Brings what they received to where the program has it. */
void transits_deliver(struct transit *const *transits, size_t count, const char *name);
void transit_free(struct transit *transit);

/* Without entering: delivers and frees the transit of a blocking call, and returns `error`. The
 * status may be null if it has none. */
int transit_finish(struct transit *transit, int error, const MPI_Status *status);

#endif
