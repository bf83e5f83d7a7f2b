#include "device/journal.h"

#include "support/clock.h"
#include "support/memory.h"

#include <string.h>

int64_t journal_now(const struct journal *journal) { return journal->detail ? nanoseconds() : 0; }

static void reserve_totals(struct journal *journal, int64_t kernel_count) {
  journal->totals =
      reserve(journal->totals, &journal->total_capacity, kernel_count, sizeof *journal->totals);
}

static void add_span(struct journal *journal, struct span span) {
  if (span.subject >= 0) {
    reserve_totals(journal, span.subject + 1);
    journal->totals[span.subject][span.activity] += span.length;
  }
  if (journal->detail != DETAIL_SPANS || journal->span_count == MOST_SPANS)
    return;
  span.start += calendar_offset();
  journal->spans = reserve(journal->spans, &journal->span_capacity, journal->span_count + 1,
                           sizeof *journal->spans);
  journal->spans[journal->span_count++] = span;
}

void journal_note(struct journal *journal, enum activity activity, int64_t since) {
  if (journal->detail)
    add_span(journal, (struct span){activity, journal->kernel, since, nanoseconds() - since});
}

static int64_t moment(cl_event event, cl_profiling_info which) {
  cl_ulong time = 0;
  clGetEventProfilingInfo(event, which, sizeof time, &time, NULL);
  return (int64_t)time;
}

/* A device has a clock of its own, which the moment of queueing ties to ours. */
static void settle(struct journal *journal, struct pending_run *run) {
  if (!run->event)
    return;
  if (clWaitForEvents(1, &run->event) == CL_SUCCESS) {
    int64_t start = moment(run->event, CL_PROFILING_COMMAND_START);
    int64_t delay = start - moment(run->event, CL_PROFILING_COMMAND_QUEUED);
    add_span(journal, (struct span){ACTIVITY_RUN, run->kernel, run->queued_at + delay,
                                    moment(run->event, CL_PROFILING_COMMAND_END) - start});
  }
  clReleaseEvent(run->event);
  run->event = NULL;
}

void journal_note_run(struct journal *journal, cl_event event, int64_t since) {
  if (!journal->detail)
    return;
  struct pending_run *run = &journal->pending[journal->next_pending++ % JOURNAL_PENDING];
  settle(journal, run);
  clRetainEvent(event);
  *run = (struct pending_run){event, journal->kernel, since};
}

void journal_totals(struct journal *journal, int64_t kernel_count, int64_t *reply) {
  for (size_t i = 0; i < JOURNAL_PENDING; i++)
    settle(journal, &journal->pending[(journal->next_pending + i) % JOURNAL_PENDING]);
  reserve_totals(journal, kernel_count + 1);
  reply[0] = (int64_t)journal->span_count;
  memcpy(reply + 1, journal->totals, kernel_count * sizeof *journal->totals);
}
