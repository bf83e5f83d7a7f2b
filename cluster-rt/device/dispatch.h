/* Enqueues the pieces of one share of a kernel, and collects their results. */
#ifndef ACCCLUSTER_DEVICE_DISPATCH_H
#define ACCCLUSTER_DEVICE_DISPATCH_H

#include "device/parts.h"
#include "device/staging.h"
#include "device/store.h"

/* One piece's results. */
struct tally {
  cl_mem buffer;
  struct staging copy;   /* as long as the buffer */
  int64_t groups, items; /* of its latest launch */
};

/* A share that runs in chunks. */
struct chunks {
  cl_event latest;         /* its end */
  struct bypass drainable; /* after the chunk before that */
  int64_t count;           /* so far */
  uint64_t *totals;        /* COMMAND_RUN's reply, for all but the latest */
  size_t total_capacity;
};

/* What outlasts a launch. {0} to begin with. */
struct dispatcher {
  struct tally tallies[MAX_PIECES];
  struct store parts[MAX_ARRAYS];
  struct range unused; /* the addresses in the latest reply that hold nothing */
  struct chunks chunks;
  int64_t launches;
  bool went_backwards; /* the latest share's bulk did */
  cl_event milestone;
};

struct argument {
  struct store *store; /* may be null */
  int64_t offset;      /* of the argument's pointer in the store's array */
  int64_t row;         /* of the store's pitched window, if the piece stays in one; otherwise -1 */
};

struct call {
  struct program *program;
  struct version version;
  bool overlap;
  bool is_whole;   /* it is its share's only piece, so waiting for it holds nothing up */
  int64_t ordered; /* a bit for each loop that every work-item runs whole */
  const struct acc_bounds *bounds;
  const struct argument *arguments;
  const uint64_t *scalars;
  const int64_t *sizes; /* as in COMMAND_RUN */
};

/* Returns without waiting for the kernel. A share's pieces are numbered from 0. */
void dispatch(struct device *device, struct dispatcher *dispatcher, const struct call *call,
              int piece);

/* Blocks, and fills in COMMAND_RUN's reply. A kernel with REPLIED_FLAGS has one piece. With `adds`,
 * the reply holds earlier results already. */
void dispatch_collect(struct device *device, struct dispatcher *dispatcher, const struct call *call,
                      int piece_count, uint64_t *results, bool adds);

#endif
