/* Large buffers that were freed lately. A region in a loop asks for the same sizes each time, and
 * a driver takes longer to find such memory than a kernel takes to fill it. */
#ifndef ACCCLUSTER_DEVICE_SPARES_H
#define ACCCLUSTER_DEVICE_SPARES_H

#include "device/journal.h"

enum { MOST_SPARES = 16 };

/* Set the first field and zero the rest. */
struct spares {
  int64_t room; /* bytes */
  int count;
  struct spare {
    cl_mem buffer;
    int64_t bytes;
  } items[MOST_SPARES];
};

/* Keeps the buffer or releases it. */
void spares_put(struct spares *spares, cl_mem buffer, int64_t bytes);

/* Null if there is none of that size. If it is large, all are then released, to make room for it.
 */
cl_mem spares_take(struct spares *spares, int64_t bytes);

#endif
