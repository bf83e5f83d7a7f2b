/* Which sites reach an allocation. It keeps its own notes until it is first mapped, and then they
 * join those of its array. Sites are known by their numbers, which start at 1. */
#ifndef ACCCLUSTER_INSTRUMENT_NOTES_H
#define ACCCLUSTER_INSTRUMENT_NOTES_H

#include "acccluster/abi.h"
#include "byteset.h"

enum side { HOST, DEVICE, NOBODY };

struct extremes {
  int64_t least, most;
};

static inline void extremes_add(struct extremes *extremes, int64_t value, bool is_first) {
  if (is_first || value < extremes->least)
    extremes->least = value;
  if (is_first || value > extremes->most)
    extremes->most = value;
}

/* The values that a variable has had. */
struct tally {
  struct extremes extremes;
  int64_t count;
  double sum;
};

struct touch {
  struct touch *next;
  int32_t site;
  enum side side;
  bool writes;
  struct extremes ticks;
  struct byteset written;
};

/* Where a variable leads, and how it sees what is there. */
struct aim {
  int64_t offset, stride_count, strides[ACC_MAX_DIMENSIONS];
};

/* A variable in scope at a point. */
struct target {
  struct target *next;
  int32_t site;
  const char *name;
  struct aim aim;
  bool varies;
};

/* {0} is none. */
struct notes {
  struct touch *touches;
  struct target *targets;
};

struct touch *notes_touch(struct notes *notes, int32_t site, enum side side, bool writes,
                          int64_t tick);

/* Names are compared by their addresses. */
struct target *notes_target(struct notes *notes, int32_t site, const char *name,
                            const struct aim *aim);

/* Empties `from`. With a null `into`, its notes are dropped. */
void notes_move(struct notes *into, struct notes *from);

#endif
