/* Predicts the traffic between ranks, by giving a recording's launches to the runtime's planner. */
#ifndef ACCCLUSTER_ADVISOR_REPLAY_H
#define ACCCLUSTER_ADVISOR_REPLAY_H

#include "input/survey.h"

struct kernel_traffic {
  int64_t *bytes; /* one an array */
  int64_t launches, split_launches;
  bool lacks_indices; /* the runtime would have bounded a subscript that the replay could not */
};

struct prediction {
  struct kernel_traffic *kernels; /* one for each of the survey's */
  int64_t bytes, split_launches;
};

/* For equal ranks that split wherever it is safe. Halos that are assumed count as hints. */
struct prediction replay(const struct survey *survey, int ranks);

#endif
