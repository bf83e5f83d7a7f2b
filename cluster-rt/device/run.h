/* Carries out one rank's part of a plan. */
#ifndef ACCCLUSTER_DEVICE_RUN_H
#define ACCCLUSTER_DEVICE_RUN_H

#include "device/dispatch.h"
#include "device/exchange.h"

struct run {
  struct program *program;
  struct reader plan;     /* COMMAND_PLAN's operands after the kernel */
  struct reader operands; /* COMMAND_RUN's after the slots */
  int64_t slot_count;
  struct store *const *stores; /* one a slot */
  uint64_t *results;           /* COMMAND_RUN's reply, or null */
};

/* It waits for the device only to send a halo, to merge, or to reply. */
void run_plan(struct exchange *exchange, struct dispatcher *dispatcher, struct run run);

#endif
