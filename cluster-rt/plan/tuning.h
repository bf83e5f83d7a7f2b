/* What the planner is told about the machine. Work is counted in memory accesses. */
#ifndef ACCCLUSTER_PLAN_TUNING_H
#define ACCCLUSTER_PLAN_TUNING_H

#include "comm/network.h"
#include "support/settings.h"

#include <stdbool.h>
#include <stdint.h>

/* {0} is equal ranks with links that cost nothing. */
struct tuning {
  const int64_t *weight_sums; /* as in weighted_start */
  double split_work;          /* under SPLIT_AUTO, a launch with less only follows its data */
  double work_per_byte;       /* what a device does while one byte goes to another rank */
  /* A share with less of either is not worth three launches to hide its halo's journey. */
  double overlap_work, overlap_iterations;
  struct network network;
  enum exchange_mode exchange;
  bool is_crowded; /* the present data would not fit on one device, so every launch pays to split,
                    * and windows are kept small */
};

#endif
