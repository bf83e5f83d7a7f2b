/* Which object each byte of device memory stands for. */
#ifndef ACCCLUSTER_INSTRUMENT_PIECES_H
#define ACCCLUSTER_INSTRUMENT_PIECES_H

#include "data/block.h"
#include "shadow.h"

struct piece {
  const char *low; /* in the executor's memory */
  uint64_t bytes;
  struct object *object;
  int64_t offset; /* of its first byte in the object */
};

/* Those of one block, by address. */
struct pieces {
  struct piece *items;
  size_t count, capacity;
  const char *low; /* the whole block */
  int64_t bytes;
  int64_t version;
};

/* Valid until a mapping or an object comes or goes. An object may have no tags yet. */
const struct pieces *pieces_of(const struct runtime *runtime, const struct block *block);

/* Null between pieces. */
const struct piece *pieces_find(const struct pieces *pieces, const char *address);

/* A mapping has come or gone. */
void pieces_forget(void);

#endif
