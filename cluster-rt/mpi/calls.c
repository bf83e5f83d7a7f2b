#include "mpi/calls.h"

#include "mpi/calls_failure.h"
#include "mpi/calls_outbox.h"
#include "mpi/calls_waiting.h"
#include "support/memory.h"

#include <stdlib.h>
#include <string.h>

static bool receives(const struct call *call) {
  return call->kind == ACC_RECV || call->kind == ACC_SENDRECV;
}

/* These block, since other ranks may make the same call outside any region, and a collective that
 * does not block matches none that does. */
static int run_collective(struct runtime *runtime, const struct call *call) {
  const struct buffer *buffer = call->out.count ? &call->out : &call->in;
  int code;
  collective_begin(runtime, call);
  if (call->kind == ACC_BARRIER)
    code = PMPI_Barrier(call->communicator);
  else if (call->kind == ACC_BCAST)
    code = PMPI_Bcast(buffer->address, buffer->count, buffer->count ? buffer->type : MPI_BYTE,
                      call->source, call->communicator);
  else
    code = PMPI_Allreduce(call->is_in_place ? MPI_IN_PLACE : call->out.address, call->in.address,
                          call->in.count, call->in.type, call->operation, call->communicator);
  collective_end();
  return code;
}

void calls_start(struct runtime *runtime, struct call *const *calls, size_t count,
                 MPI_Request *requests) {
  struct mirror **read = allocate(count, sizeof *read);
  size_t read_count = 0;
  for (size_t i = 0; i < count; i++) {
    read[read_count] = calls[i]->is_in_place ? calls[i]->in.mirror : calls[i]->out.mirror;
    read_count += read[read_count] != NULL;
  }
  mirrors_fetch(runtime, read, read_count);
  free(read);
  struct handlers handlers = handlers_suspend(calls, count);
  for (size_t i = 0; i < count; i++) {
    struct call *call = calls[i];
    requests[i] = MPI_REQUEST_NULL;
    if (call->kind == ACC_SEND || call->kind == ACC_SENDRECV)
      call_require(runtime, call,
                   outbox_send(&call->out, call->destination, call->send_tag, call->communicator));
    if (receives(call))
      call_require(runtime, call,
                   PMPI_Irecv(call->in.address, call->in.count, call->in.type, call->source,
                              call->receive_tag, call->communicator, &requests[i]));
    if (call->kind >= ACC_BARRIER)
      call_require(runtime, call, run_collective(runtime, call));
  }
  handlers_resume(handlers);
}

void buffer_close(struct buffer *buffer) {
  if (buffer->mirror)
    mirror_close(buffer->mirror);
  free(buffer->mirror);
}

static void take_status(const struct call *call, const MPI_Status *status) {
  MPI_Count bytes = 0;
  PMPI_Get_elements_x(status, MPI_BYTE, &bytes);
  if (call->in.mirror)
    call->in.mirror->received = bytes;
  if (call->status.count)
    memcpy(call->status.address, status, sizeof *status);
}

void calls_finish(struct runtime *runtime, struct call *const *calls, const MPI_Status *statuses,
                  size_t count) {
  struct mirror **written = allocate(2 * count, sizeof *written);
  size_t written_count = 0;
  for (size_t i = 0; i < count; i++) {
    if (receives(calls[i]))
      take_status(calls[i], &statuses[i]);
    if (calls[i]->in.mirror)
      written[written_count++] = calls[i]->in.mirror;
    if (calls[i]->status.mirror)
      written[written_count++] = calls[i]->status.mirror;
  }
  mirrors_deliver(runtime, written, written_count);
  free(written);
  for (size_t i = 0; i < count; i++) {
    buffer_close(&calls[i]->out);
    buffer_close(&calls[i]->in);
    buffer_close(&calls[i]->status);
  }
}
