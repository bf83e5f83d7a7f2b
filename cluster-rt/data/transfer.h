/* Copies between host memory and the ranks. They are queued in order; the host memory is in use
 * until runtime_settle or the like. */
#ifndef ACCCLUSTER_DATA_TRANSFER_H
#define ACCCLUSTER_DATA_TRANSFER_H

#include "data/block.h"
#include "data/stream.h"

/* Pieces of one variable, which travel as one transfer as long as they are in one block. Set the
 * first two fields and zero the rest. */
struct shipment {
  enum way way;
  bool is_data; /* it is a copy of the program's data, which the statistics count */
  struct block *block;
  struct segments segments;
};

/* `offsets` are in the block, and `host` is the address of the first of them in host memory. */
void shipment_add(struct runtime *runtime, struct shipment *shipment, struct block *block,
                  struct range offsets, int64_t host);

/* Leaves it empty. A download leaves alone the bytes that nobody has written on the device, and
 * the program's constants. */
void shipment_send(struct runtime *runtime, struct shipment *shipment);

/* One shipment of `bytes` between `host` and what the present addresses from `mapped` stand for. */
void transfer(struct runtime *runtime, enum way way, bool is_data, int64_t mapped, void *host,
              int64_t bytes);

/* Some bytes of a block as the devices have them; undefined ones are 0. It may block. The result is
 * valid until the block is next read or written. */
const char *transfer_peek(struct runtime *runtime, struct block *block, struct range offsets);

/* At most 8 bytes as device code sees them: the device's if they are present, otherwise the host's.
 * It may block. */
uint64_t transfer_value(struct runtime *runtime, const struct acc_site *site, int64_t address,
                        int64_t bytes);

#endif
