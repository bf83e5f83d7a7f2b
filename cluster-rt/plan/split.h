/* Decides which loop of a launch is shared out, and how. */
#ifndef ACCCLUSTER_PLAN_SPLIT_H
#define ACCCLUSTER_PLAN_SPLIT_H

#include "plan/demand.h"
#include "plan/merge.h"
#include "plan/ordering.h"
#include "plan/tuning.h"
#include "support/settings.h"

/* A launch that touches less than this fraction of an array is a boundary loop: it runs where the
 * data is, however uneven that is, and takes no ownership. */
enum { SPLIT_SMALL_FRACTION = 8 };

enum obstacle {
  OBSTACLE_NONE,
  OBSTACLE_ONE_RANK,
  OBSTACLE_FORBIDDEN,
  OBSTACLE_ONE_ITERATION,
  OBSTACLE_TOO_LITTLE_WORK,
  OBSTACLE_DATA_ON_ONE_RANK,
  OBSTACLE_PRINTS,
  OBSTACLE_DEPENDENCE,
  OBSTACLE_WRITES_OVERLAP,
  OBSTACLE_READS_OTHERS_WRITES,
  OBSTACLE_COSTLY_MERGE,
};

/* Why a launch runs on one rank. */
struct verdict {
  enum obstacle obstacle;
  int array; /* the one in conflict, for the last four obstacles */
  int loop;  /* the one that may depend on itself */
};

struct split {
  int loop;
  struct share *shares; /* one a rank */
  struct demand demand;
  struct verdict verdict;
  struct merges merges; /* for the bytes where writes overlap */
};

/* The caller frees the result's shares, demand and merges. */
struct split split_choose(const struct launch *launch, struct ordering ordering, int rank_count,
                          enum split_mode mode, const struct tuning *tuning);

/* Writes the verdict as the end of a sentence that begins "not split because". */
void verdict_describe(struct verdict verdict, const struct acc_kernel *kernel, char *text,
                      size_t capacity);

#endif
