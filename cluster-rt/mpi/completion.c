/* The calls that start, complete and free requests. */
#include "api/process.h"
#include "mpi/pending.h"
#include "support/memory.h"

#include <stdlib.h>

/* The requests of one call. */
struct watch {
  const char *name;
  int count;
  const MPI_Request *requests;
  struct transit **lists; /* one for each request */
  MPI_Status *statuses, *own_statuses;
  struct transit **done;
  size_t done_count, done_capacity;
};

/* `statuses` is null if the program ignores them. */
static struct watch watch_begin(const char *name, int count, const MPI_Request *requests,
                                MPI_Status *statuses) {
  struct watch watch = {name, count > 0 && requests ? count : 0, requests, .statuses = statuses};
  watch.lists = allocate(watch.count, sizeof *watch.lists);
  for (int i = 0; i < watch.count; i++)
    watch.lists[i] = pending_take(requests[i]);
  if (!statuses)
    watch.statuses = watch.own_statuses = allocate(watch.count + 1, sizeof(MPI_Status));
  return watch;
}

static MPI_Status *one_status(MPI_Status *status) {
  return status == MPI_STATUS_IGNORE ? NULL : status;
}

static MPI_Status *many_statuses(MPI_Status *statuses) {
  return statuses == MPI_STATUSES_IGNORE ? NULL : statuses;
}

static void note_complete(struct watch *watch, int index, const MPI_Status *status) {
  if (index < 0 || index >= watch->count)
    return;
  for (struct transit *transit = watch->lists[index]; transit; transit = transit->next) {
    transit_note_status(transit, status);
    watch->done =
        reserve(watch->done, &watch->done_capacity, watch->done_count + 1, sizeof *watch->done);
    watch->done[watch->done_count++] = transit;
  }
}

static void note_all(struct watch *watch, int error) {
  for (int i = 0; i < watch->count; i++)
    if (error == MPI_SUCCESS ||
        (error == MPI_ERR_IN_STATUS && watch->statuses[i].MPI_ERROR != MPI_ERR_PENDING))
      note_complete(watch, i, &watch->statuses[i]);
}

static void note_some(struct watch *watch, int error, const int *count, const int *indices) {
  for (int i = 0; (error == MPI_SUCCESS || error == MPI_ERR_IN_STATUS) && i < *count; i++)
    note_complete(watch, indices[i], &watch->statuses[i]);
}

/* A request that failed has ended too. */
static void note_one(struct watch *watch, int error, const int *is_complete, const int *index) {
  if (error == MPI_SUCCESS && (!is_complete || *is_complete))
    note_complete(watch, index ? *index : 0, watch->statuses);
  for (int i = 0; error != MPI_SUCCESS && i < watch->count; i++)
    if (watch->requests[i] == MPI_REQUEST_NULL)
      note_complete(watch, i, watch->statuses);
}

static void free_list(struct transit *list) {
  for (struct transit *transit; (transit = list);) {
    list = transit->next;
    transit_free(transit);
  }
}

static int watch_end(struct watch *watch, int error) {
  if (watch->done_count) {
    process_enter(&(struct acc_site){watch->name, 0});
    transits_deliver(watch->done, watch->done_count, watch->name);
    for (int i = 0; i < watch->count; i++)
      if (watch->requests[i] == MPI_REQUEST_NULL) {
        free_list(watch->lists[i]);
        watch->lists[i] = NULL;
      }
    process_leave();
  }
  for (int i = 0; i < watch->count; i++)
    if (watch->lists[i])
      pending_put_back(watch->lists[i]);
  free(watch->lists);
  free(watch->own_statuses);
  free(watch->done);
  return error;
}

/* The parameters' names differ from one mpi.h to another.
 * NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */

int MPI_Wait(MPI_Request *request, MPI_Status *status) {
  if (pending_is_empty())
    return PMPI_Wait(request, status);
  struct watch watch = watch_begin(__func__, 1, request, one_status(status));
  int error = PMPI_Wait(request, watch.statuses);
  note_one(&watch, error, NULL, NULL);
  return watch_end(&watch, error);
}

int MPI_Test(MPI_Request *request, int *is_complete, MPI_Status *status) {
  if (pending_is_empty())
    return PMPI_Test(request, is_complete, status);
  struct watch watch = watch_begin(__func__, 1, request, one_status(status));
  int error = PMPI_Test(request, is_complete, watch.statuses);
  note_one(&watch, error, is_complete, NULL);
  return watch_end(&watch, error);
}

int MPI_Request_get_status(MPI_Request request, int *is_complete, MPI_Status *status) {
  if (pending_is_empty())
    return PMPI_Request_get_status(request, is_complete, status);
  struct watch watch = watch_begin(__func__, 1, &request, one_status(status));
  int error = PMPI_Request_get_status(request, is_complete, watch.statuses);
  note_one(&watch, error, is_complete, NULL);
  return watch_end(&watch, error);
}

int MPI_Waitany(int count, MPI_Request requests[], int *index, MPI_Status *status) {
  if (pending_is_empty())
    return PMPI_Waitany(count, requests, index, status);
  struct watch watch = watch_begin(__func__, count, requests, one_status(status));
  int error = PMPI_Waitany(count, requests, index, watch.statuses);
  note_one(&watch, error, NULL, index);
  return watch_end(&watch, error);
}

int MPI_Testany(int count, MPI_Request requests[], int *index, int *is_complete,
                MPI_Status *status) {
  if (pending_is_empty())
    return PMPI_Testany(count, requests, index, is_complete, status);
  struct watch watch = watch_begin(__func__, count, requests, one_status(status));
  int error = PMPI_Testany(count, requests, index, is_complete, watch.statuses);
  note_one(&watch, error, is_complete, index);
  return watch_end(&watch, error);
}

int MPI_Waitall(int count, MPI_Request requests[], MPI_Status statuses[]) {
  if (pending_is_empty())
    return PMPI_Waitall(count, requests, statuses);
  struct watch watch = watch_begin(__func__, count, requests, many_statuses(statuses));
  int error = PMPI_Waitall(count, requests, watch.statuses);
  note_all(&watch, error);
  return watch_end(&watch, error);
}

int MPI_Testall(int count, MPI_Request requests[], int *are_complete, MPI_Status statuses[]) {
  if (pending_is_empty())
    return PMPI_Testall(count, requests, are_complete, statuses);
  struct watch watch = watch_begin(__func__, count, requests, many_statuses(statuses));
  int error = PMPI_Testall(count, requests, are_complete, watch.statuses);
  if (error != MPI_SUCCESS || *are_complete)
    note_all(&watch, error);
  return watch_end(&watch, error);
}

int MPI_Waitsome(int count, MPI_Request requests[], int *done_count, int indices[],
                 MPI_Status statuses[]) {
  if (pending_is_empty())
    return PMPI_Waitsome(count, requests, done_count, indices, statuses);
  struct watch watch = watch_begin(__func__, count, requests, many_statuses(statuses));
  int error = PMPI_Waitsome(count, requests, done_count, indices, watch.statuses);
  note_some(&watch, error, done_count, indices);
  return watch_end(&watch, error);
}

int MPI_Testsome(int count, MPI_Request requests[], int *done_count, int indices[],
                 MPI_Status statuses[]) {
  if (pending_is_empty())
    return PMPI_Testsome(count, requests, done_count, indices, statuses);
  struct watch watch = watch_begin(__func__, count, requests, many_statuses(statuses));
  int error = PMPI_Testsome(count, requests, done_count, indices, watch.statuses);
  note_some(&watch, error, done_count, indices);
  return watch_end(&watch, error);
}

static void restart(const char *name, int count, const MPI_Request *requests) {
  for (int i = 0; i < count && requests && !pending_is_empty(); i++) {
    struct transit *transit = pending_take(requests[i]);
    if (!transit)
      continue;
    process_enter(&(struct acc_site){name, 0});
    transit_restart(transit, name);
    process_leave();
    pending_put_back(transit);
  }
}

int MPI_Start(MPI_Request *request) {
  restart(__func__, 1, request);
  return PMPI_Start(request);
}

int MPI_Startall(int count, MPI_Request requests[]) {
  restart(__func__, count, requests);
  return PMPI_Startall(count, requests);
}

int MPI_Request_free(MPI_Request *request) {
  struct transit *list = pending_is_empty() || !request ? NULL : pending_take(*request);
  if (list && list->is_active) {
    pending_orphan(list);
    pending_sweep(false);
    *request = MPI_REQUEST_NULL;
    return MPI_SUCCESS;
  }
  if (list) {
    process_enter(HERE);
    free_list(list);
    process_leave();
  }
  return PMPI_Request_free(request);
}

/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
