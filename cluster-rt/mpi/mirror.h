/* A host stand-in for an MPI buffer that lies in device data. Callers hold the runtime's lock. */
#ifndef ACCCLUSTER_MPI_MIRROR_H
#define ACCCLUSTER_MPI_MIRROR_H

#include "data/runtime.h"
#include "mpi/datatypes.h"

/* It may be moved. {0} is closed. */
struct mirror {
  void *buffer;     /* give this to MPI, with the same count and datatype */
  int64_t received; /* how many of its bytes, in the typemap's order, are to be delivered */
  int64_t address;
  struct typemap map;
  bool is_packed; /* `buffer` has the pieces with no gaps, as MPI_PACKED */
  struct area {
    char *start;
    int64_t bytes;
  } area; /* the memory behind `buffer` */
};

/* `address` is a device pointer, or the host address of present data. If some of the bytes are not
 * present, it prints nothing, leaves the mirror closed and returns false. An empty buffer always
 * opens. The buffer's contents are undefined, and `received` is all of its bytes. */
bool mirror_open(struct runtime *runtime, struct mirror *mirror, int64_t address, int64_t count,
                 MPI_Datatype type);
/* For one that was filled in by hand: gives it a buffer that has the offsets in `hull`. */
void mirror_make_room(struct runtime *runtime, struct mirror *mirror, struct range hull);
void mirror_close(struct mirror *mirror);

/* Whether its bytes are all still present, as the next two require. */
bool mirror_is_present(const struct runtime *runtime, const struct mirror *mirror);

/* Each of these makes one transfer for each array. */

/* Downloads the mirrors' bytes, and blocks. They may overlap. */
void mirrors_fetch(struct runtime *runtime, struct mirror *const *mirrors, size_t count);

/* Uploads what they have received. When it returns, they may be closed. */
void mirrors_deliver(struct runtime *runtime, struct mirror *const *mirrors, size_t count);

#endif
