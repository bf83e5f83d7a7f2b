/* Pointers in present data. A device's copy of a pointer holds the host address of its target, so
 * attaching one copies it, and then keeps it out of copies of the data around it. */
#ifndef ACCCLUSTER_DATA_ATTACH_H
#define ACCCLUSTER_DATA_ATTACH_H

#include "data/transfer.h"

/* `pointer` is the pointer's own address, and `inside` an address in its subarray, or 0. Returns
 * false, having done nothing, if the pointer is not present. It may add to `uploads`. */
bool attach_pointer(struct runtime *runtime, struct shipment *uploads, int64_t pointer,
                    int64_t inside);

/* Once its count is 0, the device's copy gets the host's value, unless `uploads` is null. */
void detach_pointer(struct runtime *runtime, struct shipment *uploads, int64_t pointer,
                    bool finalize);

/* Adds the mapping's part of `host` to a shipment. An attached pointer is left out, unless it is
 * uploaded and leads to present data. */
void ship_around_pointers(struct runtime *runtime, struct shipment *shipment,
                          const struct mapping *mapping, struct range host);

#endif
