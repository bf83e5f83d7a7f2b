/* Sends and receives. */
#include "mpi/pending.h"

/* A buffer as MPI is given it. */
struct message {
  void *buffer;
  int count;
  MPI_Datatype type;
};

static struct items items_of(struct message message, int peer) {
  return (struct items){0, peer == MPI_PROC_NULL ? 0 : message.count, message.type};
}

static void add_send(struct transit *transit, struct message *message, int peer) {
  transit_reads(transit, &transit->out, items_of(*message, peer));
  operand_pack(&transit->out, &message->count, &message->type);
}

static void add_receive(struct transit *transit, struct message *message, int peer) {
  transit_writes(transit, &transit->in, items_of(*message, peer));
  operand_pack(&transit->in, &message->count, &message->type);
  transit->has_status = true;
}

/* `open` is transit_start or transit_prepare. The message becomes the one to give to MPI. */
static struct transit *open_send(const char *name, void (*open)(struct transit *),
                                 struct message *message, int peer) {
  struct transit *transit = transit_new(name, message->buffer, NULL);
  add_send(transit, message, peer);
  open(transit);
  message->buffer = transit->out.buffer;
  return transit;
}

static struct transit *open_receive(const char *name, void (*open)(struct transit *),
                                    struct message *message, int peer) {
  struct transit *transit = transit_new(name, NULL, message->buffer);
  add_receive(transit, message, peer);
  open(transit);
  message->buffer = transit->in.buffer;
  return transit;
}

static MPI_Status *heeded(MPI_Status *status, MPI_Status *own) {
  return status == MPI_STATUS_IGNORE ? own : status;
}

static int peer_of(const MPI_Message *matched) {
  return matched && *matched == MPI_MESSAGE_NO_PROC ? MPI_PROC_NULL : MPI_ANY_SOURCE;
}

/* The parameters' names differ from one mpi.h to another.
 * NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */

#define BLOCKING_SEND(name)                                                                        \
  int name(const void *out, int count, MPI_Datatype type, int to, int tag, MPI_Comm comm) {        \
    if (!transit_is_needed(out))                                                                   \
      return P##name(out, count, type, to, tag, comm);                                             \
    struct message m = {(void *)out, count, type};                                                 \
    struct transit *transit = open_send(__func__, transit_start, &m, to);                          \
    return transit_finish(transit, P##name(m.buffer, m.count, m.type, to, tag, comm), NULL);       \
  }

/* A call that makes a request. `Buffer` is the type of its first parameter. */
#define REQUEST(name, Buffer, open_side, open)                                                     \
  int name(Buffer buffer, int count, MPI_Datatype type, int peer, int tag, MPI_Comm comm,          \
           MPI_Request *request) {                                                                 \
    if (!transit_is_needed(buffer))                                                                \
      return P##name(buffer, count, type, peer, tag, comm, request);                               \
    struct message m = {(void *)buffer, count, type};                                              \
    struct transit *transit = open_side(__func__, open, &m, peer);                                 \
    return pending_adopt(transit, P##name(m.buffer, m.count, m.type, peer, tag, comm, request),    \
                         request);                                                                 \
  }

#define SENDS(blocking, immediate)                                                                 \
  BLOCKING_SEND(blocking)                                                                          \
  REQUEST(immediate, const void *, open_send, transit_start)                                       \
  REQUEST(blocking##_init, const void *, open_send, transit_prepare)

SENDS(MPI_Send, MPI_Isend)
SENDS(MPI_Bsend, MPI_Ibsend)
SENDS(MPI_Rsend, MPI_Irsend)
SENDS(MPI_Ssend, MPI_Issend)
REQUEST(MPI_Irecv, void *, open_receive, transit_start)
REQUEST(MPI_Recv_init, void *, open_receive, transit_prepare)

int MPI_Recv(void *in, int count, MPI_Datatype type, int from, int tag, MPI_Comm comm,
             MPI_Status *status) {
  if (!transit_is_needed(in))
    return PMPI_Recv(in, count, type, from, tag, comm, status);
  struct message m = {in, count, type};
  struct transit *transit = open_receive(__func__, transit_start, &m, from);
  MPI_Status own = {0};
  status = heeded(status, &own);
  int error = PMPI_Recv(m.buffer, m.count, m.type, from, tag, comm, status);
  return transit_finish(transit, error, status);
}

int MPI_Mrecv(void *in, int count, MPI_Datatype type, MPI_Message *matched, MPI_Status *status) {
  if (!transit_is_needed(in))
    return PMPI_Mrecv(in, count, type, matched, status);
  struct message m = {in, count, type};
  struct transit *transit = open_receive(__func__, transit_start, &m, peer_of(matched));
  MPI_Status own = {0};
  status = heeded(status, &own);
  return transit_finish(transit, PMPI_Mrecv(m.buffer, m.count, m.type, matched, status), status);
}

int MPI_Imrecv(void *in, int count, MPI_Datatype type, MPI_Message *matched, MPI_Request *request) {
  if (!transit_is_needed(in))
    return PMPI_Imrecv(in, count, type, matched, request);
  struct message m = {in, count, type};
  struct transit *transit = open_receive(__func__, transit_start, &m, peer_of(matched));
  return pending_adopt(transit, PMPI_Imrecv(m.buffer, m.count, m.type, matched, request), request);
}

int MPI_Sendrecv(const void *out, int out_count, MPI_Datatype out_type, int to, int out_tag,
                 void *in, int in_count, MPI_Datatype in_type, int from, int in_tag, MPI_Comm comm,
                 MPI_Status *status) {
  if (!transit_is_needed(out) && !transit_is_needed(in))
    return PMPI_Sendrecv(out, out_count, out_type, to, out_tag, in, in_count, in_type, from, in_tag,
                         comm, status);
  struct message sent = {NULL, out_count, out_type}, received = {NULL, in_count, in_type};
  struct transit *transit = transit_new(__func__, out, in);
  add_send(transit, &sent, to);
  add_receive(transit, &received, from);
  transit_start(transit);
  MPI_Status own = {0};
  status = heeded(status, &own);
  int error =
      PMPI_Sendrecv(transit->out.buffer, sent.count, sent.type, to, out_tag, transit->in.buffer,
                    received.count, received.type, from, in_tag, comm, status);
  return transit_finish(transit, error, status);
}

int MPI_Sendrecv_replace(void *buffer, int count, MPI_Datatype type, int to, int out_tag, int from,
                         int in_tag, MPI_Comm comm, MPI_Status *status) {
  if (!transit_is_needed(buffer))
    return PMPI_Sendrecv_replace(buffer, count, type, to, out_tag, from, in_tag, comm, status);
  struct message m = {buffer, count, type};
  struct transit *transit = transit_new(__func__, NULL, buffer);
  transit_reads(transit, &transit->in, items_of(m, to));
  add_receive(transit, &m, from);
  transit_start(transit);
  MPI_Status own = {0};
  status = heeded(status, &own);
  int error = PMPI_Sendrecv_replace(transit->in.buffer, m.count, m.type, to, out_tag, from, in_tag,
                                    comm, status);
  return transit_finish(transit, error, status);
}

/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
