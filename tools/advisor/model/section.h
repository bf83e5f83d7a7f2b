/* Which elements an access in loops reaches, and which events can follow which. */
#ifndef ACCCLUSTER_ADVISOR_SECTION_H
#define ACCCLUSTER_ADVISOR_SECTION_H

#include "model/model.h"

/* A section, taken over the loops from `frame` out to `outer`, which is excluded and may be null.
 */
struct sweep {
  struct section section;
  const struct frame *frame, *outer;
};

bool frame_holds(const struct frame *outer, const struct frame *inner);
const struct frame *frame_common(const struct frame *a, const struct frame *b);
/* The frame itself if it is a loop, or the nearest one round it, or null. */
const struct frame *frame_loop(const struct frame *frame);
/* Whether all in `frame` runs whenever `outer` does, but for loops that have no iterations. */
bool frame_is_certain(const struct frame *frame, const struct frame *outer);
/* Likewise, with no loop on the way. */
bool frame_is_straight(const struct frame *frame, const struct frame *outer);

bool may_precede(struct position a, struct position b);

/* `loop` is a frame, so that formula_any can take this. */
bool symbol_varies_in(const struct symbol *symbol, const void *loop);

/* The innermost loop round `frame`, or `frame` itself, with which the section or its base varies.
 */
const struct frame *sweep_level(struct sweep sweep, struct symbol *base);

/* The smallest section with no index of those loops in it. Its rank is 0 if there is none. */
struct section sweep_hull(struct sweep sweep);

bool section_is_known(const struct section *section);
bool section_equal(const struct section *a, const struct section *b);
bool section_uses(const struct section *section, const struct symbol *symbol);
/* Widens `a` to hold `b`, if their ends differ by constants and the gap is at most `gap`. */
bool section_merge(struct section *a, const struct section *b, int64_t gap);

#endif
