/* Preloaded into each rank, this counts the bytes that MPI carries between ranks, through MPI's
 * profiling interface and with no help from the runtime. MPI_Finalize writes the rank's count to
 * the file $COUNT_BYTES.RANK, and the sum of those is the job's traffic.
 *
 * A collective counts as the least that any algorithm for it must move, and each of its bytes is
 * counted by one rank. The ways of sending that have no count here end the job. */
#include <mpi.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

static atomic_llong total;

static _Noreturn void give_up(const char *what) {
  fprintf(stderr, "count_bytes.c cannot count %s\n", what);
  abort();
}

static int rank_in(MPI_Comm comm) {
  int rank;
  PMPI_Comm_rank(comm, &rank);
  return rank;
}

static int others_in(MPI_Comm comm) {
  int size;
  PMPI_Comm_size(comm, &size);
  return size - 1;
}

static long long bytes(int count, MPI_Datatype type) {
  MPI_Count size = 0;
  if (count)
    PMPI_Type_size_x(type, &size);
  return count * size;
}

static long long with_peer(int count, MPI_Datatype type, int peer, MPI_Comm comm) {
  return peer == MPI_PROC_NULL || peer == rank_in(comm) ? 0 : bytes(count, type);
}

/* `step` is 0 where all ranks have one type, and 1 where each has its own. */
static long long from_others(const int *counts, const MPI_Datatype *types, int step,
                             MPI_Comm comm) {
  long long sum = 0;
  for (int rank = 0; rank <= others_in(comm); rank++)
    sum += with_peer(counts[rank], types[rank * step], rank, comm);
  return sum;
}

#define OPEN(...) __VA_ARGS__
#define COUNT(name, parameters, arguments, amount)                                                 \
  int MPI_##name(OPEN parameters) {                                                                \
    total += (amount);                                                                             \
    return PMPI_##name(OPEN arguments);                                                            \
  }
/* A blocking call and its immediate twin. */
#define COUNT_BOTH(name, twin, parameters, arguments, amount)                                      \
  COUNT(name, parameters, arguments, amount)                                                       \
  COUNT(twin, (OPEN parameters, MPI_Request * request), (OPEN arguments, request), amount)

// The parameters' names differ from one mpi.h to another.
// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
// clang-format off
#define SEND (const void *data, int count, MPI_Datatype type, int to, int tag, MPI_Comm comm)
#define SENT (data, count, type, to, tag, comm)
COUNT_BOTH(Send, Isend, SEND, SENT, with_peer(count, type, to, comm))
COUNT_BOTH(Bsend, Ibsend, SEND, SENT, with_peer(count, type, to, comm))
COUNT_BOTH(Rsend, Irsend, SEND, SENT, with_peer(count, type, to, comm))
COUNT_BOTH(Ssend, Issend, SEND, SENT, with_peer(count, type, to, comm))
COUNT(Sendrecv,
      (const void *data, int count, MPI_Datatype type, int to, int tag, void *in, int in_count,
       MPI_Datatype in_type, int from, int in_tag, MPI_Comm comm, MPI_Status *status),
      (data, count, type, to, tag, in, in_count, in_type, from, in_tag, comm, status),
      with_peer(count, type, to, comm))
COUNT(Sendrecv_replace,
      (void *data, int count, MPI_Datatype type, int to, int tag, int from, int in_tag,
       MPI_Comm comm, MPI_Status *status),
      (data, count, type, to, tag, from, in_tag, comm, status), with_peer(count, type, to, comm))

#define OUT const void *data, int count, MPI_Datatype type
#define IN void *in, int in_count, MPI_Datatype in_type
#define IN_PARTS void *in, const int in_counts[], const int in_places[], MPI_Datatype in_type
COUNT_BOTH(Bcast, Ibcast, (void *data, int count, MPI_Datatype type, int root, MPI_Comm comm),
           (data, count, type, root, comm), with_peer(count, type, root, comm))
COUNT_BOTH(Gather, Igather, (OUT, IN, int root, MPI_Comm comm),
           (data, count, type, in, in_count, in_type, root, comm),
           with_peer(count, type, root, comm))
COUNT_BOTH(Gatherv, Igatherv, (OUT, IN_PARTS, int root, MPI_Comm comm),
           (data, count, type, in, in_counts, in_places, in_type, root, comm),
           with_peer(count, type, root, comm))
COUNT_BOTH(Scatter, Iscatter, (OUT, IN, int root, MPI_Comm comm),
           (data, count, type, in, in_count, in_type, root, comm),
           with_peer(in_count, in_type, root, comm))
COUNT_BOTH(Scatterv, Iscatterv,
           (const void *data, const int counts[], const int places[], MPI_Datatype type, IN,
            int root, MPI_Comm comm),
           (data, counts, places, type, in, in_count, in_type, root, comm),
           with_peer(in_count, in_type, root, comm))
COUNT_BOTH(Allgather, Iallgather, (OUT, IN, MPI_Comm comm),
           (data, count, type, in, in_count, in_type, comm),
           others_in(comm) * bytes(in_count, in_type))
COUNT_BOTH(Allgatherv, Iallgatherv, (OUT, IN_PARTS, MPI_Comm comm),
           (data, count, type, in, in_counts, in_places, in_type, comm),
           from_others(in_counts, &in_type, 0, comm))
COUNT_BOTH(Alltoall, Ialltoall, (OUT, IN, MPI_Comm comm),
           (data, count, type, in, in_count, in_type, comm),
           others_in(comm) * bytes(in_count, in_type))
COUNT_BOTH(Alltoallv, Ialltoallv,
           (const void *data, const int counts[], const int places[], MPI_Datatype type, IN_PARTS,
            MPI_Comm comm),
           (data, counts, places, type, in, in_counts, in_places, in_type, comm),
           from_others(in_counts, &in_type, 0, comm))
COUNT_BOTH(Alltoallw, Ialltoallw,
           (const void *data, const int counts[], const int places[], const MPI_Datatype types[],
            void *in, const int in_counts[], const int in_places[], const MPI_Datatype in_types[],
            MPI_Comm comm),
           (data, counts, places, types, in, in_counts, in_places, in_types, comm),
           from_others(in_counts, in_types, 1, comm))

#define OPERANDS const void *data, void *in, int count, MPI_Datatype type, MPI_Op op
#define COMBINED (data, in, count, type, op, comm)
COUNT_BOTH(Reduce, Ireduce, (OPERANDS, int root, MPI_Comm comm),
           (data, in, count, type, op, root, comm), with_peer(count, type, root, comm))
COUNT_BOTH(Allreduce, Iallreduce, (OPERANDS, MPI_Comm comm), COMBINED,
           2 * with_peer(count, type, 0, comm))
COUNT_BOTH(Scan, Iscan, (OPERANDS, MPI_Comm comm), COMBINED, with_peer(count, type, 0, comm))
COUNT_BOTH(Exscan, Iexscan, (OPERANDS, MPI_Comm comm), COMBINED, with_peer(count, type, 0, comm))
COUNT_BOTH(Reduce_scatter_block, Ireduce_scatter_block, (OPERANDS, MPI_Comm comm), COMBINED,
           others_in(comm) * bytes(count, type))
COUNT_BOTH(Reduce_scatter, Ireduce_scatter,
           (const void *data, void *in, const int counts[], MPI_Datatype type, MPI_Op op,
            MPI_Comm comm),
           (data, in, counts, type, op, comm), from_others(counts, &type, 0, comm))
// clang-format on
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

/* The label defines the symbol without the trouble of matching its prototype. */
#define REFUSE(name)                                                                               \
  void refuse_##name(void) __asm__("MPI_" #name);                                                  \
  void refuse_##name(void) { give_up("MPI_" #name); }

// clang-format off
REFUSE(Send_init) REFUSE(Bsend_init) REFUSE(Rsend_init) REFUSE(Ssend_init)
REFUSE(Win_create) REFUSE(Win_create_dynamic) REFUSE(Win_allocate) REFUSE(Win_allocate_shared)
REFUSE(Neighbor_allgather) REFUSE(Neighbor_allgatherv) REFUSE(Neighbor_alltoall)
REFUSE(Neighbor_alltoallv) REFUSE(Neighbor_alltoallw)
REFUSE(Ineighbor_allgather) REFUSE(Ineighbor_allgatherv) REFUSE(Ineighbor_alltoall)
REFUSE(Ineighbor_alltoallv) REFUSE(Ineighbor_alltoallw)
REFUSE(Intercomm_create)

int MPI_Finalize(void) {
  // clang-format on
  const char *stem = getenv("COUNT_BYTES");
  char path[4096];
  snprintf(path, sizeof path, "%s.%d", stem ? stem : "bytes", rank_in(MPI_COMM_WORLD));
  FILE *file = fopen(path, "w");
  if (!file || fprintf(file, "%lld\n", (long long)total) < 0 || fclose(file))
    give_up("into its file");
  return PMPI_Finalize();
}
