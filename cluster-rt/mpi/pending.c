#include "mpi/pending.h"

#include <pthread.h>
#include <search.h>
#include <stdatomic.h>
#include <string.h>

/* Not the runtime's lock, which a thread may hold for as long as a kernel runs. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static void *tree; /* of lists, by request */
static atomic_size_t list_count;
static struct transit *_Atomic orphans;

static int compare_requests(const void *left, const void *right) {
  const struct transit *a = left, *b = right;
  return memcmp(&a->request, &b->request, sizeof(MPI_Request));
}

void pending_put_back(struct transit *list) {
  pthread_mutex_lock(&lock);
  for (struct transit *transit; (transit = list);) {
    list = transit->next;
    transit->next = NULL;
    struct transit *first = *(struct transit **)tsearch(transit, &tree, compare_requests);
    if (first == transit) {
      list_count++;
    } else {
      transit->next = first->next;
      first->next = transit;
    }
  }
  pthread_mutex_unlock(&lock);
}

int pending_adopt(struct transit *transit, int error, const MPI_Request *request) {
  if (error != MPI_SUCCESS)
    return transit_finish(transit, error, NULL);
  transit->request = *request;
  pending_put_back(transit);
  pending_sweep(false);
  return error;
}

bool pending_is_empty(void) { return list_count == 0; }

struct transit *pending_take(MPI_Request request) {
  pthread_mutex_lock(&lock);
  struct transit **found = tfind(&(struct transit){.request = request}, &tree, compare_requests);
  struct transit *list = found ? *found : NULL;
  if (list) {
    tdelete(list, &tree, compare_requests);
    list_count--;
  }
  pthread_mutex_unlock(&lock);
  return list;
}

void pending_orphan(struct transit *list) {
  struct transit *last = list;
  while (last->next)
    last = last->next;
  pthread_mutex_lock(&lock);
  last->next = orphans;
  orphans = list;
  pthread_mutex_unlock(&lock);
}

/* MPI may go on using the mirror of a request that is given up, so that is never closed. */
static void tend(struct transit *orphan, bool is_last) {
  int is_complete = 0;
  MPI_Status status;
  PMPI_Request_get_status(orphan->request, &is_complete, &status);
  if (is_complete || is_last)
    PMPI_Request_free(&orphan->request);
  if (is_complete)
    transit_finish(orphan, MPI_SUCCESS, &status);
  else if (!is_last)
    pending_orphan(orphan);
}

void pending_sweep(bool is_last) {
  if (!orphans)
    return;
  pthread_mutex_lock(&lock);
  struct transit *list = atomic_exchange(&orphans, NULL);
  pthread_mutex_unlock(&lock);
  for (struct transit *orphan; (orphan = list);) {
    list = orphan->next;
    orphan->next = NULL;
    tend(orphan, is_last);
  }
}
