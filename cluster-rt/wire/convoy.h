/* An exchange between ranks whose executor is on a server. Only the client is in the MPI job, so
 * the parcels go by way of it. */
#ifndef ACCCLUSTER_WIRE_CONVOY_H
#define ACCCLUSTER_WIRE_CONVOY_H

#include "device/executor.h"
#include "wire/stream.h"

/* On the server: as a parcel_exchange. */
bool convoy_hand_over(struct stream *stream, const struct convoy *convoy, bool sound);

/* On the client, after MESSAGE_CONVOY. `carry` is not called if the stream ends first. Returns
 * false if the message makes no sense. */
bool convoy_take_over(struct stream *stream, parcel_exchange *carry);

#endif
