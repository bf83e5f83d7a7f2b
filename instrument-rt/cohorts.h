/* A cohort is the elements whose values have the same story: who wrote them, which points they have
 * passed since, and which sides have them. A point moves all of a cohort at once, so it costs
 * nothing for each element. An element's tag leads to a mark, and that to its cohort. */
#ifndef ACCCLUSTER_INSTRUMENT_COHORTS_H
#define ACCCLUSTER_INSTRUMENT_COHORTS_H

#include "notes.h"
#include "signature.h"

/* What a point does to an element. A token is the point's site times EFFECTS, plus these. */
enum effect { CREATED = 1, UPLOADED = 2, DOWNLOADED = 4, RELEASED = 8, EFFECTS = 16 };

struct story {
  struct array *array; /* null before the first mapping */
  struct signature *signature;
  int32_t writer;  /* 0 if the allocation came with the value */
  uint8_t origin;  /* enum side */
  uint8_t holders; /* a bit for each side whose copy has the value */
  uint8_t effects; /* of the point that is being passed */
};

struct cohort {
  struct story story;
  int64_t bytes;         /* it is dropped at a point where it has none */
  struct cohort *alike;  /* the next with its signature */
  struct cohort *merged; /* the one that took its elements, if their stories have met */
  struct cohort *older;  /* among all */
  int32_t latest_mark;
};

/* What has been done to an element since the last point, or in this launch: in this epoch. */
struct handling {
  int32_t rival; /* the site that another iteration may conflict with, or 0 */
  bool is_touched, is_written;
  bool rival_writes, is_changed; /* a write need not change the value */
};

struct mark {
  struct cohort *cohort;
  struct step *steps; /* from it, in this epoch; these are the shadow's */
  struct handling handling;
  int32_t earlier; /* the cohort's mark before this one */
};

/* {0} is ready for cohorts_begin_epoch. */
struct cohorts {
  struct signatures signatures;
  int64_t tick; /* the points passed */
  struct cohort **live, *newest;
  size_t live_count, live_capacity;
  /* A tag is a mark's number. It is negated unless the element has only been read in its epoch, so
   * one comparison with `first_mark` shows that another read has nothing to add. */
  struct mark *marks;
  size_t mark_capacity;
  int32_t mark_count, first_mark; /* of this epoch */
};

static inline struct mark *cohorts_mark(const struct cohorts *all, int32_t tag) {
  return &all->marks[tag < 0 ? -tag : tag];
}

struct cohort *cohort_with(struct cohorts *all, struct story story);
struct cohort *cohort_of(struct cohorts *all, int32_t tag);
int32_t cohort_tag(struct cohorts *all, struct cohort *cohort, struct handling handling);

/* Nothing, for a tag of an earlier epoch. */
struct handling cohorts_handling(const struct cohorts *all, int32_t tag);

void cohorts_begin_epoch(struct cohorts *all);

/* Every cohort's bytes must be up to date for these two. */
void cohorts_pass(struct cohorts *all, int32_t point);

/* Drops the marks and cohorts of the past. The caller owns the result, which has the new tag for
 * each old mark that is in use, and must change all tags. */
int32_t *cohorts_renumber(struct cohorts *all);

#endif
