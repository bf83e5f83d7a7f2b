/* Chooses windows. */
#ifndef ACCCLUSTER_PLAN_FIT_H
#define ACCCLUSTER_PLAN_FIT_H

#include "plan/layout.h"

enum window_shape {
  SHAPE_FLAT,        /* the kernel cannot use a pitch */
  SHAPE_FLAT_IF_NEW, /* a pitch is not worth building the kernel again */
  SHAPE_SMALLEST,
};

/* Changes the rank's window in a draft, if it must, so that it covers `needed`. It goes on
 * covering what it did, unless memory is scarce and that would take much more. */
void fit_window(struct layout *draft, int rank, const struct ranges *needed,
                enum window_shape shape, bool is_scarce);

/* The window that covers all of the array. */
struct window whole_window(const struct layout *layout);

#endif
