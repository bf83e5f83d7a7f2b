/* Reads a call's arguments, and checks them while the line that made it is still known. */
#include "mpi/calls.h"

#include "support/memory.h"

#include <inttypes.h>

struct reading {
  struct runtime *runtime;
  struct call *call;
  const int64_t *arguments;
  const struct whereabouts *where;
  int rank, peer_count;
};

/* Handles are integers in some libraries and pointers in others. */
#define HANDLE(type, word) ((type)(intptr_t)(word))

const char *call_name(const struct call *call) {
  static const char *const names[] = {"MPI_Send",    "MPI_Recv",  "MPI_Sendrecv",
                                      "MPI_Barrier", "MPI_Bcast", "MPI_Allreduce"};
  return names[call->kind];
}

static _Noreturn void refuse(const struct reading *reading, char *why) {
  report_error(&reading->call->site, "%s on rank %d %s", call_name(reading->call), reading->rank,
               why);
  runtime_abort(reading->runtime);
}

static void read_communicator(struct reading *reading, int at) {
  int has_started = 0, has_ended = 0, is_between_groups = 0;
  PMPI_Initialized(&has_started);
  PMPI_Finalized(&has_ended);
  if (!has_started || has_ended || reading->runtime->link.rank_count > 1) {
    report_error(&reading->call->site,
                 "%s must come between the program's MPI_Init and MPI_Finalize",
                 call_name(reading->call));
    runtime_abort(reading->runtime);
  }
  MPI_Comm communicator = reading->call->communicator = HANDLE(MPI_Comm, reading->arguments[at]);
  PMPI_Comm_rank(communicator == MPI_COMM_NULL ? MPI_COMM_WORLD : communicator, &reading->rank);
  if (communicator == MPI_COMM_NULL)
    refuse(reading, "has MPI_COMM_NULL for its communicator");
  PMPI_Comm_test_inter(communicator, &is_between_groups);
  (is_between_groups ? PMPI_Comm_remote_size : PMPI_Comm_size)(communicator, &reading->peer_count);
}

static int read_peer(const struct reading *reading, int at, int wildcard) {
  int peer = (int)reading->arguments[at];
  if (peer != MPI_PROC_NULL && peer != wildcard && (peer < 0 || peer >= reading->peer_count))
    refuse(reading, format_text("names rank %d, but its communicator has ranks 0 to %d", peer,
                                reading->peer_count - 1));
  return peer;
}

static int read_tag(const struct reading *reading, int at, int wildcard) {
  static int *most;
  int tag = (int)reading->arguments[at], is_set = 0;
  if (!most)
    PMPI_Comm_get_attr(MPI_COMM_WORLD, MPI_TAG_UB, (void *)&most, &is_set);
  if (tag != wildcard && (tag < 0 || tag > *most))
    refuse(reading, format_text("has tag %d, but tags are from 0 to %d", tag, *most));
  return tag;
}

static struct buffer read_buffer(const struct reading *reading, int at, int count,
                                 MPI_Datatype type) {
  const struct whereabouts *where = reading->where;
  int64_t address = reading->arguments[at];
  if (count < 0 || type == MPI_DATATYPE_NULL)
    refuse(reading, count < 0 ? format_text("has a count of %d", count) : "has no datatype");
  struct buffer buffer = {NULL, count, type, NULL};
  if (!count)
    return buffer;
  struct range hull = datatype_hull(type, count);
  struct range extent = {address + hull.start, address + hull.end};
  if (range_overlaps(where->own_frame, bytes_at(address, 1))) {
    if (!range_covers(where->own_frame, extent))
      refuse(reading, format_text("has %d items, more than its private variable holds", count));
    buffer.address = where->frames + (address - ACC_FRAMES_ADDRESS);
    return buffer;
  }
  if (where->variables >> at & 1 && !table_find(&reading->runtime->table, extent)) {
    buffer.address = pointer_to(address);
    return buffer;
  }
  buffer.mirror = allocate(1, sizeof *buffer.mirror);
  if (!mirror_open(reading->runtime, buffer.mirror, address, count, type))
    refuse(reading,
           format_text("has a buffer of %" PRId64 " bytes that is %s on the device; name all of it "
                       "in a data clause",
                       range_bytes(extent),
                       table_find(&reading->runtime->table, extent) ? "only partly" : "not"));
  buffer.address = buffer.mirror->buffer;
  return buffer;
}

/* The buffer, its count and its datatype are neighbours. With no peer, it may be anywhere. */
static struct buffer read_triple(const struct reading *reading, int at, int peer) {
  return read_buffer(reading, at, peer == MPI_PROC_NULL ? 0 : (int)reading->arguments[at + 1],
                     HANDLE(MPI_Datatype, reading->arguments[at + 2]));
}

static void read_send(const struct reading *reading) {
  struct call *call = reading->call;
  call->destination = read_peer(reading, 3, MPI_PROC_NULL);
  call->send_tag = read_tag(reading, 4, 0);
  call->out = read_triple(reading, 0, call->destination);
}

static void read_receive(const struct reading *reading, int at) {
  struct call *call = reading->call;
  call->source = read_peer(reading, at + 3, MPI_ANY_SOURCE);
  call->receive_tag = read_tag(reading, at + 4, MPI_ANY_TAG);
  call->in = read_triple(reading, at, call->source);
  if (pointer_to(reading->arguments[at + 6]) != MPI_STATUS_IGNORE)
    call->status = read_buffer(reading, at + 6, sizeof(MPI_Status), MPI_BYTE);
}

static void read_broadcast(const struct reading *reading) {
  struct call *call = reading->call;
  int is_between_groups = 0;
  PMPI_Comm_test_inter(call->communicator, &is_between_groups);
  call->source = read_peer(reading, 3, is_between_groups ? MPI_ROOT : 0);
  bool is_root = call->source == (is_between_groups ? MPI_ROOT : reading->rank);
  *(is_root ? &call->out : &call->in) = read_triple(reading, 0, call->source);
}

static void read_reduction(const struct reading *reading) {
  struct call *call = reading->call;
  call->operation = HANDLE(MPI_Op, reading->arguments[4]);
  call->in = read_triple(reading, 1, 0);
  call->is_in_place = pointer_to(reading->arguments[0]) == MPI_IN_PLACE;
  if (!call->is_in_place)
    call->out = read_buffer(reading, 0, call->in.count, call->in.type);
}

void call_open(struct runtime *runtime, struct call *call, struct acc_site site,
               enum acc_message_kind kind, const int64_t *arguments,
               const struct whereabouts *where) {
  static const int communicator_at[] = {5, 5, 10, 0, 4, 5};
  *call = (struct call){.site = site, .kind = kind};
  struct reading reading = {runtime, call, arguments, where, 0, 0};
  read_communicator(&reading, communicator_at[kind]);
  if (kind == ACC_SEND || kind == ACC_SENDRECV)
    read_send(&reading);
  if (kind == ACC_RECV || kind == ACC_SENDRECV)
    read_receive(&reading, kind == ACC_RECV ? 0 : 5);
  if (kind == ACC_BCAST)
    read_broadcast(&reading);
  if (kind == ACC_ALLREDUCE)
    read_reduction(&reading);
  call->writes_frame =
      (call->in.count && !call->in.mirror) || (call->status.count && !call->status.mirror);
}
