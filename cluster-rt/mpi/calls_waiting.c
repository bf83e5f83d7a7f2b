#include "mpi/calls_waiting.h"

#include "link/waiting.h"
#include "mpi/calls_failure.h"
#include "support/clock.h"
#include "support/memory.h"

#include <inttypes.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

enum {
  WARNING_SECONDS = 30,
  LULL = 100 * MICROSECOND, /* about what another launch would cost */
};

/* It is written before the timer starts, and read by the timer's thread. */
static struct complaint {
  struct acc_site site;
  const char *name;
  int rank;
  int64_t timeout; /* 0 if it only warns */
  char detail[128];
} complaint;

static int64_t seconds_to_wait(const struct runtime *runtime) {
  return runtime->settings.mpi_timeout > 0 ? runtime->settings.mpi_timeout : WARNING_SECONDS;
}

static void prepare_complaint(const struct runtime *runtime, const struct call *call) {
  complaint = (struct complaint){call->site, call_name(call), 0, runtime->settings.mpi_timeout, ""};
  PMPI_Comm_rank(MPI_COMM_WORLD, &complaint.rank);
}

/* Returns whether the job is to end. */
static bool complain(void) {
  char place[PLACE_BYTES];
  write_place(place, &complaint.site);
  bool ends = complaint.timeout > 0;
  fprintf(stderr, "%s: %s: rank %d has waited %" PRId64 " s in %s%s%s\n", place,
          ends ? "error" : "warning", complaint.rank, ends ? complaint.timeout : WARNING_SECONDS,
          complaint.name, complaint.detail,
          ends ? "" : "; set ACCCLUSTER_MPI_TIMEOUT to end the job at such a wait");
  return ends;
}

static char *spell(const char *noun, int number, int wildcard) {
  return number == wildcard ? format_text("any %s", noun) : format_text("%s %d", noun, number);
}

static void report_receives(struct runtime *runtime, struct call *const *calls, size_t count,
                            const MPI_Request *requests) {
  const struct call *first = NULL;
  size_t waiting = 0;
  for (size_t i = count; i-- > 0;)
    if (requests[i] != MPI_REQUEST_NULL) {
      first = calls[i];
      waiting++;
    }
  if (!first)
    return;
  prepare_complaint(runtime, first);
  char *source = spell("rank", first->source, MPI_ANY_SOURCE);
  char *tag = spell("tag", first->receive_tag, MPI_ANY_TAG);
  snprintf(complaint.detail, sizeof complaint.detail,
           waiting > 1 ? " for a message from %s with %s, the first of %zu that it waits for"
                       : " for a message from %s with %s",
           source, tag, waiting);
  free(source);
  free(tag);
  if (complain())
    runtime_abort(runtime);
}

void calls_wait(struct runtime *runtime, struct call *const *calls, size_t count,
                MPI_Request *requests, MPI_Status *statuses, bool has_any) {
  int *indices = allocate(count, sizeof *indices);
  MPI_Status *fresh = allocate(count, sizeof *fresh);
  bool has_reported = false;
  struct handlers handlers = handlers_suspend(calls, count);
  for (int64_t since = nanoseconds();;) {
    int completed = 0;
    int code = PMPI_Testsome((int)count, requests, &completed, indices, fresh);
    for (int i = 0; code != MPI_SUCCESS && i < completed; i++)
      call_require(runtime, calls[indices[i]], fresh[i].MPI_ERROR);
    call_require(runtime, calls[0], code);
    if (completed == MPI_UNDEFINED || (has_any && !completed && nanoseconds() - since > LULL))
      break;
    for (int i = 0; i < completed; i++)
      statuses[indices[i]] = fresh[i];
    if (completed) {
      has_any = true;
      since = nanoseconds();
      continue;
    }
    if (!has_reported && (nanoseconds() - since) / MILLISECOND / 1000 >= seconds_to_wait(runtime)) {
      report_receives(runtime, calls, count, requests);
      has_reported = true;
    }
    waiting_pause(since);
  }
  handlers_resume(handlers);
  free(indices);
  free(fresh);
}

/* The program's thread is inside MPI, so this one can only leave. The launcher ends the others. */
static void ring(union sigval unused) {
  (void)unused;
  if (!complain())
    return;
  fflush(stdout);
  _exit(EXIT_FAILURE);
}

static void set_timer(int64_t seconds) {
  static timer_t timer;
  static bool exists;
  if (!exists)
    exists = timer_create(
                 CLOCK_MONOTONIC,
                 &(struct sigevent){.sigev_notify = SIGEV_THREAD, .sigev_notify_function = ring},
                 &timer) == 0;
  if (exists)
    timer_settime(timer, 0, &(struct itimerspec){.it_value.tv_sec = seconds}, NULL);
}

void collective_begin(struct runtime *runtime, const struct call *call) {
  prepare_complaint(runtime, call);
  if (call->kind == ACC_BCAST)
    snprintf(complaint.detail, sizeof complaint.detail, " from rank %d", call->source);
  set_timer(seconds_to_wait(runtime));
}

void collective_end(void) { set_timer(0); }
