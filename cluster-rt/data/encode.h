/* Writes kernels and plans as commands. */
#ifndef ACCCLUSTER_DATA_ENCODE_H
#define ACCCLUSTER_DATA_ENCODE_H

#include "data/bind.h"

/* Unless it is {0}, `tile` replaces the kernel's own. */
void encode_kernel(struct command *command, const struct kernel_record *record,
                   struct acc_tile tile);

/* The part of a plan that one rank carries out. */
void encode_plan(struct command *command, const struct kernel_record *record,
                 const struct launch *launch, bool overlap, struct planned planned, int rank);

/* What every COMMAND_RUN of one launch says. */
struct run_order {
  const struct launch *launch;
  const struct bound_arrays *bound;
  int plan_number;
  struct version version;
};

void encode_run(struct command *command, const struct run_order *order, struct chunk_order chunk,
                int64_t reply_bytes);

#endif
