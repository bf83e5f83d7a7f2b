#include "mpi/calls_outbox.h"

#include "support/memory.h"

#include <stdlib.h>

struct letter {
  MPI_Request request;
  struct buffer buffer; /* it owns the address if there is no mirror */
};

static struct {
  struct letter *letters;
  size_t count, capacity;
  size_t next_sweep; /* twice what the last one left, so that a send costs a few tests at most */
} outbox;

static void sweep(bool waits) {
  size_t kept = 0;
  for (struct letter *letter = outbox.letters; letter < outbox.letters + outbox.count; letter++) {
    int has_gone = 0;
    if (waits)
      PMPI_Wait(&letter->request, MPI_STATUS_IGNORE);
    PMPI_Test(&letter->request, &has_gone, MPI_STATUS_IGNORE);
    if (!has_gone)
      outbox.letters[kept++] = *letter;
    else if (letter->buffer.mirror)
      buffer_close(&letter->buffer);
    else
      free(letter->buffer.address);
  }
  outbox.count = kept;
  outbox.next_sweep = 2 * kept;
}

static int empty_at_the_end(MPI_Comm self, int key, void *value, void *context) {
  (void)self, (void)key, (void)value, (void)context;
  sweep(true);
  return MPI_SUCCESS;
}

/* MPI_Finalize deletes this communicator's attributes before it does anything else. */
static void watch_for_the_end(void) {
  int key = 0;
  PMPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, empty_at_the_end, &key, NULL);
  PMPI_Comm_set_attr(MPI_COMM_SELF, key, NULL);
}

static int pack(const struct buffer *buffer, MPI_Comm communicator, struct buffer *copy) {
  int bytes = 0, code = PMPI_Pack_size(buffer->count, buffer->type, communicator, &bytes);
  *copy = (struct buffer){allocate(bytes + 1, 1), 0, MPI_PACKED, NULL};
  if (code != MPI_SUCCESS || !buffer->count)
    return code;
  return PMPI_Pack(buffer->address, buffer->count, buffer->type, copy->address, bytes, &copy->count,
                   communicator);
}

int outbox_send(struct buffer *buffer, int destination, int tag, MPI_Comm communicator) {
  if (!outbox.letters)
    watch_for_the_end();
  outbox.letters =
      reserve(outbox.letters, &outbox.capacity, outbox.count + 1, sizeof *outbox.letters);
  struct letter *letter = &outbox.letters[outbox.count++];
  letter->buffer = *buffer;
  int code = buffer->mirror ? MPI_SUCCESS : pack(buffer, communicator, &letter->buffer);
  buffer->mirror = NULL;
  if (code == MPI_SUCCESS)
    code = PMPI_Isend(letter->buffer.address, letter->buffer.count, letter->buffer.type,
                      destination, tag, communicator, &letter->request);
  if (code == MPI_SUCCESS && outbox.count >= outbox.next_sweep)
    sweep(false);
  return code;
}
