/* The calls that take memory but no device pointer. The library would hand some of these buffers to
 * the system, where a bad address is no fault but an error code that few programs look at. */
#include "api/process.h"
#include "support/host.h"
#include "support/reserved.h"

#include <mpi.h>

static void require_host(const char *name, const void *const *buffers, size_t count) {
  for (size_t i = 0; i < count; i++) {
    if (!reserved_may_hold(address_of(buffers[i])))
      continue;
    const struct acc_site site = {name, 0};
    struct runtime *runtime = process_enter(&site);
    report_error(&site, "only point-to-point and collective calls take a device pointer; give this "
                        "one the host's array, with an 'update' before or after it");
    runtime_abort(runtime);
  }
}

#define OPEN(...) __VA_ARGS__

/* The last arguments are its buffers. */
#define HOST_ONLY(name, parameters, arguments, ...)                                                \
  int name(OPEN parameters) {                                                                      \
    const void *const buffers[] = {__VA_ARGS__};                                                   \
    require_host(__func__, buffers, sizeof buffers / sizeof *buffers);                             \
    return P##name(OPEN arguments);                                                                \
  }

#define ITEMS(b) b, int b##_count, MPI_Datatype b##_type
#define ITEMS_OF(b) b, b##_count, b##_type

/* The parameters' names differ from one mpi.h to another, and a type takes no parentheses.
 * NOLINTBEGIN(readability-inconsistent-declaration-parameter-name, bugprone-macro-parentheses) */

HOST_ONLY(MPI_Pack, (const void *ITEMS(in), void *out, int bytes, int *position, MPI_Comm comm),
          (ITEMS_OF(in), out, bytes, position, comm), in, out)
HOST_ONLY(MPI_Unpack, (const void *in, int bytes, int *position, void *ITEMS(out), MPI_Comm comm),
          (in, bytes, position, ITEMS_OF(out), comm), in, out)

/* ---- One-sided calls ---- */

#define TARGET int rank, MPI_Aint ITEMS(place)
#define TARGET_OF rank, ITEMS_OF(place)

/* With its twin that makes a request. */
#define ONE_SIDED(name, twin, parameters, arguments, ...)                                          \
  HOST_ONLY(name, (OPEN parameters, MPI_Win window), (OPEN arguments, window), __VA_ARGS__)        \
  HOST_ONLY(twin, (OPEN parameters, MPI_Win window, MPI_Request * request),                        \
            (OPEN arguments, window, request), __VA_ARGS__)

HOST_ONLY(MPI_Win_create,
          (void *base, MPI_Aint bytes, int unit, MPI_Info hints, MPI_Comm comm, MPI_Win *window),
          (base, bytes, unit, hints, comm, window), base)
HOST_ONLY(MPI_Win_attach, (MPI_Win window, void *base, MPI_Aint bytes), (window, base, bytes), base)

ONE_SIDED(MPI_Put, MPI_Rput, (const void *ITEMS(out), TARGET), (ITEMS_OF(out), TARGET_OF), out)
ONE_SIDED(MPI_Get, MPI_Rget, (void *ITEMS(in), TARGET), (ITEMS_OF(in), TARGET_OF), in)
ONE_SIDED(MPI_Accumulate, MPI_Raccumulate, (const void *ITEMS(out), TARGET, MPI_Op op),
          (ITEMS_OF(out), TARGET_OF, op), out)
ONE_SIDED(MPI_Get_accumulate, MPI_Rget_accumulate,
          (const void *ITEMS(out), void *ITEMS(in), TARGET, MPI_Op op),
          (ITEMS_OF(out), ITEMS_OF(in), TARGET_OF, op), out, in)

/* ---- Files ---- */

#define IN_TURN(name, Buffer, Ending)                                                              \
  HOST_ONLY(name, (MPI_File file, Buffer ITEMS(data), Ending ending),                              \
            (file, ITEMS_OF(data), ending), data)
#define AT_OFFSET(name, Buffer, Ending)                                                            \
  HOST_ONLY(name, (MPI_File file, MPI_Offset offset, Buffer ITEMS(data), Ending ending),           \
            (file, offset, ITEMS_OF(data), ending), data)
#define BEGUN(name, Buffer)                                                                        \
  HOST_ONLY(name, (MPI_File file, Buffer ITEMS(data)), (file, ITEMS_OF(data)), data)

#define FILE_CALLS(verb, Buffer)                                                                   \
  IN_TURN(MPI_File_##verb, Buffer, MPI_Status *)                                                   \
  IN_TURN(MPI_File_##verb##_all, Buffer, MPI_Status *)                                             \
  IN_TURN(MPI_File_##verb##_shared, Buffer, MPI_Status *)                                          \
  IN_TURN(MPI_File_##verb##_ordered, Buffer, MPI_Status *)                                         \
  IN_TURN(MPI_File_i##verb, Buffer, MPI_Request *)                                                 \
  IN_TURN(MPI_File_i##verb##_all, Buffer, MPI_Request *)                                           \
  IN_TURN(MPI_File_i##verb##_shared, Buffer, MPI_Request *)                                        \
  AT_OFFSET(MPI_File_##verb##_at, Buffer, MPI_Status *)                                            \
  AT_OFFSET(MPI_File_##verb##_at_all, Buffer, MPI_Status *)                                        \
  AT_OFFSET(MPI_File_i##verb##_at, Buffer, MPI_Request *)                                          \
  AT_OFFSET(MPI_File_i##verb##_at_all, Buffer, MPI_Request *)                                      \
  BEGUN(MPI_File_##verb##_all_begin, Buffer)                                                       \
  BEGUN(MPI_File_##verb##_ordered_begin, Buffer)                                                   \
  HOST_ONLY(MPI_File_##verb##_at_all_begin,                                                        \
            (MPI_File file, MPI_Offset offset, Buffer ITEMS(data)),                                \
            (file, offset, ITEMS_OF(data)), data)

FILE_CALLS(read, void *)
FILE_CALLS(write, const void *)

/* NOLINTEND(readability-inconsistent-declaration-parameter-name, bugprone-macro-parentheses) */
