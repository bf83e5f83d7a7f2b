/* The collective calls, each with its twin that does not block. */
#include "mpi/collective_buffers.h"
#include "mpi/pending.h"

#define OPEN(...) __VA_ARGS__

/* The buffers are called `out` and `in`, and `description` adds to `transit`. */
#define WRAPPER(name, parameters, arguments, source, description, ending)                          \
  int name(OPEN parameters) {                                                                      \
    if (!transit_is_needed(source) && !transit_is_needed(in))                                      \
      return P##name(OPEN arguments);                                                              \
    struct transit *transit = transit_new(__func__, source, in);                                   \
    description;                                                                                   \
    transit_start(transit);                                                                        \
    (source) = transit->out.buffer;                                                                \
    in = transit->in.buffer;                                                                       \
    int error = P##name(OPEN arguments);                                                           \
    return ending;                                                                                 \
  }

#define TWINS(name, twin, parameters, arguments, source, description)                              \
  WRAPPER(name, parameters, arguments, source, description, transit_finish(transit, error, NULL))  \
  WRAPPER(twin, (OPEN parameters, MPI_Request * request), (OPEN arguments, request), source,       \
          description, pending_adopt(transit, error, request))

#define COLLECTIVE(name, twin, parameters, arguments, description)                                 \
  TWINS(name, twin, (OPEN parameters, MPI_Comm comm), (OPEN arguments, comm), out, description)

/* For each layout of a buffer: its parameters, its arguments, and its parts. */
#define EVEN(b) int b##_count, MPI_Datatype b##_type
#define EVEN_ARGUMENTS(b) b, b##_count, b##_type
#define EVEN_PARTS(b) ((struct parts){b##_count, .type = b##_type})

#define VARIED(b) const int b##_counts[], const int b##_places[], MPI_Datatype b##_type
#define VARIED_ARGUMENTS(b) b, b##_counts, b##_places, b##_type
#define VARIED_PARTS(b) ((struct parts){0, b##_type, b##_counts, .places = b##_places})

#define MIXED(b) const int b##_counts[], const int b##_places[], const MPI_Datatype b##_types[]
#define MIXED_ARGUMENTS(b) b, b##_counts, b##_places, b##_types
#define MIXED_PARTS(b) ((struct parts){.counts = b##_counts, b##_places, b##_types})

#define FAR(b) const int b##_counts[], const MPI_Aint b##_places[], const MPI_Datatype b##_types[]
#define FAR_ARGUMENTS(b) b, b##_counts, b##_places, b##_types
#define FAR_PARTS(b) ((struct parts){.counts = b##_counts, NULL, b##_types, b##_places})

#define ROOTED(name, twin, SENT, RECEIVED, describe)                                               \
  COLLECTIVE(name, twin, (const void *out, SENT(out), void *in, RECEIVED(in), int root),           \
             (SENT##_ARGUMENTS(out), RECEIVED##_ARGUMENTS(in), root),                              \
             describe(transit, SENT##_PARTS(out), RECEIVED##_PARTS(in), root, comm))

/* The last arguments are those of `describe` after the parts. */
#define EXCHANGE(name, twin, SENT, RECEIVED, describe, ...)                                        \
  COLLECTIVE(name, twin, (const void *out, SENT(out), void *in, RECEIVED(in)),                     \
             (SENT##_ARGUMENTS(out), RECEIVED##_ARGUMENTS(in)),                                    \
             describe(transit, SENT##_PARTS(out), RECEIVED##_PARTS(in), __VA_ARGS__))

#define REDUCTION(name, twin, description)                                                         \
  COLLECTIVE(name, twin, (const void *out, void *in, EVEN(in), MPI_Op op),                         \
             (out, EVEN_ARGUMENTS(in), op), description)

/* The parameters' names differ from one mpi.h to another.
 * NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */

TWINS(MPI_Bcast, MPI_Ibcast, (void *in, EVEN(in), int root, MPI_Comm comm),
      (EVEN_ARGUMENTS(in), root, comm), in, describe_broadcast(transit, EVEN_PARTS(in), root, comm))

ROOTED(MPI_Gather, MPI_Igather, EVEN, EVEN, describe_gather)
ROOTED(MPI_Gatherv, MPI_Igatherv, EVEN, VARIED, describe_gather)
ROOTED(MPI_Scatter, MPI_Iscatter, EVEN, EVEN, describe_scatter)
ROOTED(MPI_Scatterv, MPI_Iscatterv, VARIED, EVEN, describe_scatter)

EXCHANGE(MPI_Allgather, MPI_Iallgather, EVEN, EVEN, describe_allgather, comm)
EXCHANGE(MPI_Allgatherv, MPI_Iallgatherv, EVEN, VARIED, describe_allgather, comm)
EXCHANGE(MPI_Alltoall, MPI_Ialltoall, EVEN, EVEN, describe_alltoall, comm)
EXCHANGE(MPI_Alltoallv, MPI_Ialltoallv, VARIED, VARIED, describe_alltoall, comm)
EXCHANGE(MPI_Alltoallw, MPI_Ialltoallw, MIXED, MIXED, describe_alltoall, comm)

EXCHANGE(MPI_Neighbor_allgather, MPI_Ineighbor_allgather, EVEN, EVEN, describe_neighbours, true,
         comm)
EXCHANGE(MPI_Neighbor_allgatherv, MPI_Ineighbor_allgatherv, EVEN, VARIED, describe_neighbours, true,
         comm)
EXCHANGE(MPI_Neighbor_alltoall, MPI_Ineighbor_alltoall, EVEN, EVEN, describe_neighbours, false,
         comm)
EXCHANGE(MPI_Neighbor_alltoallv, MPI_Ineighbor_alltoallv, VARIED, VARIED, describe_neighbours,
         false, comm)
EXCHANGE(MPI_Neighbor_alltoallw, MPI_Ineighbor_alltoallw, FAR, FAR, describe_neighbours, false,
         comm)

REDUCTION(MPI_Allreduce, MPI_Iallreduce, describe_allreduce(transit, EVEN_PARTS(in)))
REDUCTION(MPI_Scan, MPI_Iscan, describe_allreduce(transit, EVEN_PARTS(in)))
REDUCTION(MPI_Exscan, MPI_Iexscan, describe_exscan(transit, EVEN_PARTS(in), comm))
REDUCTION(MPI_Reduce_scatter_block, MPI_Ireduce_scatter_block,
          describe_reduce_scatter(transit, EVEN_PARTS(in), comm))

COLLECTIVE(MPI_Reduce, MPI_Ireduce, (const void *out, void *in, EVEN(in), MPI_Op op, int root),
           (out, EVEN_ARGUMENTS(in), op, root),
           describe_reduce(transit, EVEN_PARTS(in), root, comm))
COLLECTIVE(MPI_Reduce_scatter, MPI_Ireduce_scatter,
           (const void *out, void *in, const int counts[], MPI_Datatype type, MPI_Op op),
           (out, in, counts, type, op),
           describe_reduce_scatter(transit, (struct parts){.type = type, .counts = counts}, comm))

/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
