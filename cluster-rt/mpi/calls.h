/* The MPI calls of compute regions, which the host makes on their behalf. A send never waits for
 * its receiver. The caller holds the runtime's lock, and a bad argument ends the job. */
#ifndef ACCCLUSTER_MPI_CALLS_H
#define ACCCLUSTER_MPI_CALLS_H

#include "mpi/mirror.h"

/* Where a call's buffers may be, besides in present data. */
struct whereabouts {
  char *frames; /* the host's copy of a launch's frames */
  struct range own_frame;
  int64_t variables; /* as for acccluster_v1_message */
};

struct buffer {
  void *address; /* for MPI */
  int count;
  MPI_Datatype type;
  struct mirror *mirror; /* null if MPI uses the host's memory as it is */
};

struct call {
  struct acc_site site;
  enum acc_message_kind kind;
  MPI_Comm communicator;
  MPI_Op operation;
  struct buffer out, in, status;
  int destination, send_tag, source, receive_tag; /* a broadcast's root is its source */
  bool is_in_place;
  bool writes_frame;
};

/* `arguments` are the call's, as words. */
void call_open(struct runtime *runtime, struct call *call, struct acc_site site,
               enum acc_message_kind kind, const int64_t *arguments,
               const struct whereabouts *where);

const char *call_name(const struct call *call);
void buffer_close(struct buffer *buffer);

/* Starts them in order, and gives each a request: its receive, or else one that is complete. A
 * collective blocks. */
void calls_start(struct runtime *runtime, struct call *const *calls, size_t count,
                 MPI_Request *requests);

/* Delivers what they received, and closes them. */
void calls_finish(struct runtime *runtime, struct call *const *calls, const MPI_Status *statuses,
                  size_t count);

#endif
