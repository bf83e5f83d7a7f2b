// Device pointers in sends, receives, and every way of completing them.
// RUN: acc-cc %s -o %t
// RUN: %t
// RUN: %mpiexec -n 3 %t
// RUN: acc-cc --instrument %s -o %t.recorder
// RUN: env ACCCLUSTER_DB=%t.db %mpiexec -n 2 %t.recorder
#include "Inputs/twice.h"

// The analyzer knows only MPI_Wait and MPI_Waitall. NOLINTBEGIN(clang-analyzer-optin.mpi.*)

static void blocking(int *a, int *b) {
  static char room[4096];
  void *detached;
  int bytes;
  MPI_Request request;
  MPI_Buffer_attach(room, sizeof room);
  MPI_Bsend(a + 3, 10, strided, next, 0, WORLD);
  MPI_Recv(b, 2, shuffled, previous, 0, WORLD, MPI_STATUS_IGNORE);
  MPI_Buffer_detach(&detached, &bytes);
  MPI_Irecv(b + 20, 5, MPI_INT, previous, 1, WORLD, &request);
  MPI_Ssend(a, 1, shuffled, next, 1, WORLD);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  MPI_Irecv(b + 30, 5, MPI_INT, previous, 2, WORLD, &request);
  MPI_Send(b + 20, 5, MPI_INT, next, 2, WORLD);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
}

static void short_receive(int *a, int *b) {
  MPI_Status status;
  int count = 0;
  MPI_Sendrecv(a, 7, MPI_INT, next, 0, b, 3, shuffled, MPI_ANY_SOURCE, 0, WORLD, &status);
  MPI_Get_elements(&status, shuffled, &count);
  failures += count != 7 || status.MPI_SOURCE != previous;
  MPI_Sendrecv(a, 3, MPI_INT, next, 1, b + 50, 9, MPI_INT, previous, 1, WORLD, MPI_STATUS_IGNORE);
}

static void host_on_one_side(int *a, int *b) {
  int between[15];
  MPI_Sendrecv(a, 10, strided, next, 0, between, 2, shuffled, previous, 0, WORLD,
               MPI_STATUS_IGNORE);
  MPI_Sendrecv(between, 2, shuffled, next, 1, b, 10, strided, previous, 1, WORLD,
               MPI_STATUS_IGNORE);
}

static void no_peer(int *a, int *b) {
  MPI_Sendrecv(a + N, 50, MPI_INT, MPI_PROC_NULL, 0, b + N, 50, MPI_INT, MPI_PROC_NULL, 0, WORLD,
               MPI_STATUS_IGNORE);
  MPI_Sendrecv_replace(a, 2, shuffled, rank ? previous : MPI_PROC_NULL, 0,
                       next ? next : MPI_PROC_NULL, 0, WORLD, MPI_STATUS_IGNORE);
}

static void repeated_bytes(int *a, int *b) {
  MPI_Datatype windows;
  MPI_Type_vector(4, 3, 1, MPI_INT, &windows);
  MPI_Type_commit(&windows);
  MPI_Sendrecv(a, 1, windows, next, 0, b, 12, MPI_INT, previous, 0, WORLD, MPI_STATUS_IGNORE);
  MPI_Type_free(&windows);
}

static void absolute_addresses(int *a, int *b) {
  MPI_Aint places[2];
  MPI_Datatype both;
  MPI_Get_address(b + 9, &places[0]);
  MPI_Get_address(a + 2, &places[1]);
  MPI_Type_create_hindexed_block(2, 3, places, MPI_INT, &both);
  MPI_Type_commit(&both);
  MPI_Sendrecv_replace(MPI_BOTTOM, 1, both, next, 0, previous, 0, WORLD, MPI_STATUS_IGNORE);
  MPI_Type_free(&both);
}

static void matched(int *a, int *b) {
  MPI_Request requests[3];
  MPI_Message message;
  MPI_Isend(a, 4, strided, next, 0, WORLD, &requests[0]);
  MPI_Issend(a + 9, 4, MPI_INT, next, 1, WORLD, &requests[1]);
  MPI_Mprobe(previous, 0, WORLD, &message, MPI_STATUS_IGNORE);
  MPI_Mrecv(b, 1, shuffled, &message, MPI_STATUS_IGNORE);
  MPI_Mprobe(previous, 1, WORLD, &message, MPI_STATUS_IGNORE);
  MPI_Imrecv(b + 9, 6, strided, &message, &requests[2]);
  MPI_Waitall(3, requests, (MPI_Status[3]){0});
}

enum { REQUESTS = 6, WAYS = 9 };
static int way;

/* Returns how many it has completed. */
static int complete_some(MPI_Request *requests, int done) {
  int flag = 0, count = 0, indices[REQUESTS];
  MPI_Status statuses[REQUESTS];
  switch (way) {
  case 0:
    return MPI_Wait(&requests[done], statuses) == MPI_SUCCESS;
  case 1:
    return MPI_Test(&requests[done], &flag, MPI_STATUS_IGNORE), flag;
  case 2:
    return MPI_Waitany(REQUESTS, requests, indices, MPI_STATUS_IGNORE) == MPI_SUCCESS;
  case 3:
    return MPI_Testany(REQUESTS, requests, indices, &flag, statuses), flag;
  case 4:
    return MPI_Waitall(REQUESTS, requests, MPI_STATUSES_IGNORE), REQUESTS;
  case 5:
    return MPI_Testall(REQUESTS, requests, &flag, statuses), flag * REQUESTS;
  case 6:
    return MPI_Waitsome(REQUESTS, requests, &count, indices, statuses), count;
  case 7:
    return MPI_Testsome(REQUESTS, requests, &count, indices, MPI_STATUSES_IGNORE), count;
  default:
    MPI_Request_get_status(requests[done], &flag, MPI_STATUS_IGNORE);
    return flag && MPI_Wait(&requests[done], statuses) == MPI_SUCCESS;
  }
}

static void complete_all(MPI_Request *requests) {
  for (int done = 0; done < REQUESTS;)
    done += complete_some(requests, done);
}

static void immediate(int *a, int *b) {
  MPI_Request requests[REQUESTS];
  for (int i = 0; i < REQUESTS / 2; i++) {
    MPI_Irecv(b + 20 * i, 8, i ? strided : MPI_INT, previous, i, WORLD, &requests[2 * i]);
    MPI_Isend(a + i, 3 + i, MPI_INT, next, i, WORLD, &requests[2 * i + 1]);
  }
  complete_all(requests);
}

/* Each round sends on what the last one received. */
static void persistent(int *a, int *b) {
  MPI_Request requests[REQUESTS];
  for (int i = 0; i < REQUESTS / 2; i++) {
    MPI_Recv_init(b + 20 * i, 8, strided, previous, i, WORLD, &requests[2 * i]);
    MPI_Send_init(a + 20 * i, 1, shuffled, next, i, WORLD, &requests[2 * i + 1]);
  }
  for (int round = 0; round < 3; round++) {
    MPI_Start(requests);
    MPI_Startall(REQUESTS - 1, requests + 1);
    complete_all(requests);
    MPI_Sendrecv(b, 60, MPI_INT, 0, 0, a, 60, MPI_INT, 0, 0, MPI_COMM_SELF, MPI_STATUS_IGNORE);
  }
  MPI_Sendrecv(a + 70, 9, MPI_INT, 0, 0, b, 9, MPI_INT, 0, 0, MPI_COMM_SELF, MPI_STATUS_IGNORE);
  MPI_Wait(requests, MPI_STATUS_IGNORE);
  for (int i = 0; i < REQUESTS; i++)
    MPI_Request_free(&requests[i]);
}

static void freed_and_cancelled(int *a, int *b) {
  MPI_Request request;
  MPI_Issend(a, 9, strided, next, 0, WORLD, &request);
  MPI_Request_free(&request);
  MPI_Irecv(b + 40, 9, MPI_INT, previous, 99, WORLD, &request);
  MPI_Cancel(&request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  MPI_Recv(b, 9, MPI_INT, previous, 0, WORLD, MPI_STATUS_IGNORE);
  MPI_Barrier(WORLD);
}

// NOLINTEND(clang-analyzer-optin.mpi.*)

static void allocated(int *a, int *b) {
  int *between = acc_malloc(10 * sizeof(int));
  MPI_Sendrecv(a, 10, strided, next, 0, between, 10, MPI_INT, previous, 0, WORLD,
               MPI_STATUS_IGNORE);
  MPI_Sendrecv(between, 10, MPI_INT, next, 0, b, 2, shuffled, previous, 0, WORLD,
               MPI_STATUS_IGNORE);
  acc_free(between);
}

int main(void) {
  begin();
  TWICE(blocking);
  TWICE(short_receive);
  TWICE(host_on_one_side);
  TWICE(no_peer);
  TWICE(repeated_bytes);
  TWICE(absolute_addresses);
  TWICE(matched);
  for (way = 0; way < WAYS; way++) {
    TWICE(immediate);
    TWICE(persistent);
  }
  if (size > 1) /* MPICH 4.0 hangs if a rank frees a send to itself */
    TWICE(freed_and_cancelled);
  TWICE(allocated);
  return end();
}
