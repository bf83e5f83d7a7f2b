/* All that the planner is told in a run, in terms that hold for any number of ranks. acc-advise
 * tells it again to predict traffic. Nothing is kept until itinerary_start. The callers hold the
 * runtime's lock. */
#ifndef ACCCLUSTER_DATA_ITINERARY_H
#define ACCCLUSTER_DATA_ITINERARY_H

#include "plan/planner.h"
#include "support/fold.h"

/* Recordings store these numbers. */
enum itinerary_event {
  EVENT_CREATE = 1, /* block, size, misalignment, hint, unit, period */
  EVENT_SHAPE = 2,  /* block, element bytes; for each dimension: length, stride, hint */
  EVENT_UPLOAD = 3, /* block, start, end */
  /* kernel; for each loop: first, step, count; each scalar; for each array: block or -1, and its
   * binding's offset, the two ends of its extent, whether it is blind, and its indices: their
   * place in `indices` from 1, 0 for none, or INDICES_NOT_KEPT */
  EVENT_LAUNCH = 4,
};
enum {
  CREATE_WORDS = 6,
  SHAPE_WORDS = 2,
  DIMENSION_WORDS = 3,
  UPLOAD_WORDS = 3,
  BINDING_WORDS = 6
};
enum { INDICES_NOT_KEPT = -1, MOST_INDICES = 16 };

struct itinerary {
  struct fold events; /* they stop if they grow too many */
  int64_t launches, kept_launches;
  /* The first few index arrays that bounded subscripts, if they are small. */
  struct kept_indices {
    struct range bytes;
    int64_t element_bytes;
    char *elements;
    uint64_t serial; /* of the last summary that had these elements */
  } indices[MOST_INDICES];
  int index_count;
};

const struct itinerary *itinerary_start(void);
bool itinerary_is_started(void);

/* Names this thread's next launch. It needs no lock. */
void itinerary_next_kernel(int64_t number);

/* A new block ends any that had its number. */
void itinerary_create(int64_t block, struct deal deal);
/* The clause that the new block was dealt out by, in a way that depends on the ranks. */
void itinerary_shape(int64_t block, const struct acc_clause *clause);
void itinerary_upload(int64_t block, const struct ranges *offsets);
struct bound_arrays;
void itinerary_launch(const struct kernel_memo *memo, const struct acc_bounds *bounds,
                      const struct bound_arrays *bound);

#endif
