/* Where one mapped array's bytes are: which ranks hold their current values, and in what windows.
 * Layouts are immutable and interned, so equal ones are one object and a plan's key can name them
 * by address. They say nothing of which array they describe, so plans outlive arrays. */
#ifndef ACCCLUSTER_PLAN_LAYOUT_H
#define ACCCLUSTER_PLAN_LAYOUT_H

#include "acccluster/abi.h"
#include "support/window.h"

/* One rank's part. A held byte is on the device if it is in the window, and otherwise waits in the
 * executor's host memory. */
struct part {
  struct ranges held;  /* current here; bytes that nobody has written are held nowhere */
  struct ranges owned; /* the work on these belongs here; every byte has one owner */
  struct window window;
  int64_t growths; /* how often the window has grown, counted up to a small limit */
};

struct layout {
  struct layout *next; /* in its pool's bucket */
  uint64_t hash;
  int64_t references;
  int64_t size;
  int64_t misalignment; /* of the array's host address, modulo WINDOW_ALIGNMENT */
  enum acc_hint hint;
  bool settled; /* the owners come from a launch, not just from dealing */
  int rank_count;
  struct part parts[];
};

enum { LAYOUT_BUCKETS = 1024 };

/* {0} is an empty pool. */
struct layout_pool {
  struct layout *buckets[LAYOUT_BUCKETS];
};

/* How a new array is dealt out: each `period` bytes go to all ranks, in blocks of whole units. */
struct deal {
  int64_t size, misalignment;
  enum acc_hint hint;
  int64_t unit, period;
};

/* A draft is a layout that is still being changed. Interning consumes it, and returns a reference
 * that the caller gives up with layout_release. */
struct layout *layout_draft_new(struct deal deal, int rank_count);
struct layout *layout_draft_weighted(struct deal deal, int rank_count, const int64_t *weight_sums);
struct layout *layout_draft(const struct layout *layout);
struct layout *layout_intern(struct layout_pool *pool, struct layout *draft);
struct layout *layout_retain(struct layout *layout);
void layout_release(struct layout_pool *pool, struct layout *layout);

size_t layout_pieces(const struct layout *layout);

/* The bytes that some rank holds. The caller owns the result. */
struct ranges layout_defined(const struct layout *layout);

/* These two fill in one set a rank, which the caller owns. */

/* Where each of `wanted` can be read, trying `first_rank` first and then those after it. */
void layout_sources(const struct layout *layout, const struct ranges *wanted, int first_rank,
                    struct ranges *sources);

/* Where new values from the host go. Consumes `layout` and returns the one that follows. */
struct layout *layout_scatter(struct layout_pool *pool, struct layout *layout,
                              const struct ranges *written, struct ranges *targets);

#endif
