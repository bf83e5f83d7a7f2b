#include "data/cargo.h"

#include "data/transfer.h"

/* A smaller array crosses the bus in about the time that a chunk's commands take. */
enum { LEAST_CARGO_BYTES = 2 << 20 };

bool cargo_take(struct runtime *runtime, const struct mapping *mapping, bool uploads,
                bool downloads) {
  struct block *block = mapping->block;
  int64_t bytes = range_bytes(mapping->host), chunk = runtime->settings.pipeline;
  /* A CPU copies and computes with the same cores, so it has nothing to overlap. */
  bool pays = chunk == PIPELINE_AUTO
                  ? runtime->ranks[0].device.runs_as_gpu && bytes >= LEAST_CARGO_BYTES
                  : chunk != PIPELINE_OFF;
  if (!pays || bytes != block->layout->size || block->layout->hint == ACC_BROADCAST)
    return false;
  block->cargo =
      (struct cargo){.host = mapping->host.start, .uploads = uploads, .downloads = downloads};
  return true;
}

void cargo_deliver(struct runtime *runtime, struct block *block) {
  struct cargo cargo = block->cargo;
  block->cargo = (struct cargo){0};
  if (cargo.uploads)
    transfer(runtime, UPLOAD, true, cargo.host, pointer_to(cargo.host), block->layout->size);
}
