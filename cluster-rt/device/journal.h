/* Where an executor's time goes. Unless it is asked for, it costs a test of `detail`. */
#ifndef ACCCLUSTER_DEVICE_JOURNAL_H
#define ACCCLUSTER_DEVICE_JOURNAL_H

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include "device/command.h"

/* More launches than are ever queued at once, so that making room does not wait. */
enum { JOURNAL_PENDING = 2048 };

struct pending_run {
  cl_event event;
  int64_t kernel, queued_at;
};

/* Set the first field and zero the rest. */
struct journal {
  enum detail detail;
  int64_t kernel;                    /* the one at work, or -1 */
  int64_t (*totals)[ACTIVITY_COUNT]; /* by kernel */
  size_t total_capacity;
  struct span *spans;
  size_t span_count, span_capacity;
  struct pending_run pending[JOURNAL_PENDING];
  size_t next_pending;
};

/* The time to pass to the next two, once what starts now is done. */
int64_t journal_now(const struct journal *journal);
void journal_note(struct journal *journal, enum activity activity, int64_t since);
void journal_note_run(struct journal *journal, cl_event event, int64_t since); /* it retains it */

/* Writes COMMAND_TOTALS's reply, after waiting for the kernels. */
void journal_totals(struct journal *journal, int64_t kernel_count, int64_t *reply);

#endif
