#include "device/conveyor.h"

#include "device/staging.h"
#include "support/crew.h"
#include "support/integers.h"
#include "support/memory.h"

enum { RING_BLOCKS = 4, SMALLEST_BLOCK = 1 << 20, LARGEST_BLOCK = 8 << 20 };

struct conveyor {
  struct staging blocks[DIRECTIONS][RING_BLOCKS];
  int64_t uploaded; /* blocks, ever */
};

static struct conveyor *conveyor_of(struct device *device) {
  if (!device->conveyor)
    device->conveyor = allocate(1, sizeof *device->conveyor);
  return device->conveyor;
}

static int64_t block_bytes(struct load load) {
  return smaller(round_up(divide_up(load.bytes, RING_BLOCKS), SMALLEST_BLOCK), LARGEST_BLOCK);
}

static int64_t block_count(struct load load) { return divide_up(load.bytes, block_bytes(load)); }

static struct load part_of(struct load load, int64_t block) {
  int64_t start = block * block_bytes(load);
  return (struct load){load.buffer, load.offset + start, load.host + start,
                       smaller(block_bytes(load), load.bytes - start), load.after};
}

static void carry(struct device *device, enum direction direction, struct staging *block,
                  struct load part) {
  cl_command_queue queue = device->copy_queues[direction];
  const cl_event *waits = part.after ? &part.after : NULL;
  cl_int status =
      direction == TO_DEVICE
          ? clEnqueueWriteBuffer(queue, part.buffer, CL_FALSE, part.offset, part.bytes,
                                 block->bytes, waits != NULL, waits, &block->copies.last)
          : clEnqueueReadBuffer(queue, part.buffer, CL_FALSE, part.offset, part.bytes, block->bytes,
                                waits != NULL, waits, &block->copies.last);
  device_check(device, status, "copy an array");
  clFlush(queue);
}

void conveyor_upload(struct device *device, struct load load) {
  struct conveyor *conveyor = conveyor_of(device);
  struct staging *block = NULL;
  for (int64_t n = 0; n < block_count(load) && !device->failed; n++) {
    struct load part = part_of(load, n);
    block = &conveyor->blocks[TO_DEVICE][conveyor->uploaded++ % RING_BLOCKS];
    staging_reserve(device, block, block_bytes(load));
    crew_copy(block->bytes, part.host, part.bytes);
    carry(device, TO_DEVICE, block, part);
  }
  if (block)
    device_await(device, block->copies.last);
}

void conveyor_download(struct device *device, struct load load) {
  struct staging *ring = conveyor_of(device)->blocks[FROM_DEVICE];
  int64_t count = block_count(load);
  for (int64_t n = 0, asked = 0; n < count && !device->failed; n++) {
    for (; asked < smaller(n + RING_BLOCKS, count); asked++) {
      staging_reserve(device, &ring[asked % RING_BLOCKS], block_bytes(load));
      carry(device, FROM_DEVICE, &ring[asked % RING_BLOCKS], part_of(load, asked));
    }
    struct load part = part_of(load, n);
    staging_wait(device, &ring[n % RING_BLOCKS]);
    crew_copy(part.host, ring[n % RING_BLOCKS].bytes, part.bytes);
  }
}
