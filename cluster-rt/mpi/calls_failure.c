#include "mpi/calls_failure.h"

#include "support/memory.h"

#include <stdlib.h>

static void suspend(struct handlers *handlers, MPI_Comm communicator) {
  for (size_t i = 0; i < handlers->count; i++)
    if (handlers->items[i].communicator == communicator)
      return;
  handlers->items =
      reserve(handlers->items, &handlers->capacity, handlers->count + 1, sizeof *handlers->items);
  struct handler *handler = &handlers->items[handlers->count++];
  handler->communicator = communicator;
  PMPI_Comm_get_errhandler(communicator, &handler->own);
  PMPI_Comm_set_errhandler(communicator, MPI_ERRORS_RETURN);
}

/* Libraries differ in whose handler gets the error of a test. */
struct handlers handlers_suspend(struct call *const *calls, size_t count) {
  struct handlers handlers = {0};
  suspend(&handlers, MPI_COMM_WORLD);
  suspend(&handlers, MPI_COMM_SELF);
  for (size_t i = 0; i < count; i++)
    suspend(&handlers, calls[i]->communicator);
  return handlers;
}

void handlers_resume(struct handlers handlers) {
  for (size_t i = 0; i < handlers.count; i++) {
    PMPI_Comm_set_errhandler(handlers.items[i].communicator, handlers.items[i].own);
    PMPI_Errhandler_free(&handlers.items[i].own);
  }
  free(handlers.items);
}

void call_require(struct runtime *runtime, const struct call *call, int code) {
  if (code == MPI_SUCCESS)
    return;
  char text[MPI_MAX_ERROR_STRING];
  int rank = 0, kind = 0, length = 0;
  PMPI_Comm_rank(call->communicator, &rank);
  PMPI_Error_class(code, &kind);
  PMPI_Error_string(kind, text, &length);
  if (kind == MPI_ERR_TRUNCATE)
    report_error(&call->site, "%s on rank %d got a message that is longer than its count of %d",
                 call_name(call), rank, call->in.count);
  else
    report_error(&call->site, "%s on rank %d failed: %s", call_name(call), rank, text);
  runtime_abort(runtime);
}
