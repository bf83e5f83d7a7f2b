#include "api/process.h"

#include "api/faults.h"
#include "data/observer.h"
#include "data/queues.h"
#include "data/regions.h"
#include "data/stats.h"
#include "data/trace.h"
#include "link/launcher.h"
#include "support/fatal.h"
#include "support/memory.h"
#include "support/threads.h"

#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static struct runtime runtime;
static char *stats_path, *trace_path;

/* The call that is being charged, if its file is not null. */
static struct acc_site call_site;
static enum call_kind call_kind;
static struct costs costs_before;

/* A forked child shares the job's connections and has none of its threads, so it must leave them
 * alone. A flag, since getpid() is a system call and launches are cheap. */
static bool is_forked_child;
static pid_t owner;
static bool has_stopped;
static pthread_t exiting_thread; /* once it has stopped */
static int drains_to_come;

/* It checks for errors so that exit() in a signal handler cannot wait for its own thread. */
static pthread_mutex_t lock = PTHREAD_ERRORCHECK_MUTEX_INITIALIZER_NP;

/* A child that can start from the beginning must not inherit half of another thread's directive. */
static _Thread_local bool has_locked_for_fork;

static void before_fork(void) {
  has_locked_for_fork =
      !runtime.has_drivers && !thread_is_drivers() && pthread_mutex_lock(&lock) == 0;
}

static void in_parent(void) {
  if (has_locked_for_fork)
    pthread_mutex_unlock(&lock);
}

static void in_child(void) {
  is_forked_child = true;
  lock = (pthread_mutex_t)PTHREAD_ERRORCHECK_MUTEX_INITIALIZER_NP;
}

static _Noreturn void refuse(const struct acc_site *site, const char *why) {
  report_error(site, "%s", why);
  _exit(EXIT_FAILURE);
}

struct runtime *process_enter(const struct acc_site *site) {
  /* A child that has inherited no device and no other ranks can start from the beginning. */
  if (is_forked_child && (runtime.has_drivers || runtime.link.rank_count > 1))
    refuse(site,
           "a forked child cannot use its parent's devices; run this directive in the parent");
  if (pthread_mutex_lock(&lock) != 0)
    refuse(site, "a directive interrupted another; do not use directives in a signal handler");
  /* The process is about to end this thread, wherever it is. */
  if (has_stopped && !pthread_equal(exiting_thread, pthread_self()))
    for (pthread_mutex_unlock(&lock);;)
      pause();
  if (has_stopped)
    refuse(site, "the runtime has shut down; run this directive before the program exits");
  if (is_forked_child) {
    is_forked_child = false;
    owner = getpid();
  }
  observe_enter(site);
  return &runtime;
}

void process_charge(const struct acc_site *site) {
  if (!runtime.ledger.detail)
    return;
  call_site = *site;
  call_kind = CALL_DIRECTIVE;
  costs_before = stats_costs(&runtime);
}

void process_count_as(enum call_kind kind) { call_kind = kind; }

void process_leave(void) {
  if (call_site.file)
    ledger_charge(&runtime.ledger, &call_site, call_kind, costs_before, stats_costs(&runtime));
  call_site.file = NULL;
  observe_leave();
  pthread_mutex_unlock(&lock);
}

struct work process_begin(const struct acc_site *site, int64_t queue) {
  process_enter(site);
  process_charge(site);
  struct work work = {&runtime, queue_resolve(&runtime, site, queue), !runtime.on_host};
  if (work.on_device)
    regions_apply_declarations(&runtime);
  else
    work.queue = ACC_NO_QUEUE;
  queue_begin(&runtime, work.queue);
  return work;
}

void process_end(struct work work) {
  queue_end(work.runtime, work.queue);
  process_leave();
}

struct range process_range(const struct acc_site *site, const void *start, size_t bytes) {
  if (bytes >> 56) {
    report_error(site, "%zu bytes are more than any memory; check that the size is not negative",
                 bytes);
    runtime_abort(process_enter(site));
  }
  return bytes_at(address_of(start), (int64_t)bytes);
}

/* The exiting thread's thread-local objects have been destroyed, a driver's among them, so another
 * thread calls the driver from here on. */
static bool enter_at_exit(void) {
  /* A driver's compiler exits, with a message, when its disk fills. Nothing would finish its work.
   */
  if (thread_is_drivers())
    fatal_exit(EXIT_FAILURE);
  if (getpid() != owner || pthread_mutex_lock(&lock) != 0)
    return false;
  if (runtime.has_drivers && !has_stopped)
    runtime.link.set_background(true);
  return true;
}

void process_drain(void) {
  if (getpid() != owner || pthread_mutex_lock(&lock) != 0)
    return;
  if (!has_stopped)
    queues_drain(&runtime);
  process_leave();
}

static void drain(void) {
  if (!enter_at_exit())
    return;
  if (!has_stopped)
    queues_drain(&runtime);
  runtime.compiler_is_gone = --drains_to_come == 0;
  process_leave();
}

/* PoCL's compiler registers its destructors as it first runs, and a queued launch may still need
 * it. Handlers run last to first, so one that is registered now runs before those. */
void process_note_build(void) { drains_to_come += atexit(drain) == 0; }

/* The program may change its directory, or its environment, before it exits. */
static char *absolute_path(const char *path) {
  char *directory = path[0] == '/' || strcmp(path, "-") == 0 ? NULL : getcwd(NULL, 0);
  if (!directory)
    return duplicate_text(path);
  char *joined = format_text("%s/%s", directory, path);
  free(directory);
  return joined;
}

__attribute__((constructor)) static void start(void) {
  /* MPI_Init may load PoCL, through hwloc, before the device's code has set this. */
  setenv("POCL_SIGFPE_HANDLER", "0", 0);
  bool is_member = program_starts_mpi();
  runtime.membership = (struct membership){is_member, is_member ? launcher_rank() : 0, -1, NULL};
  runtime.link = link_start();
  runtime_start(&runtime, environ);
  if (runtime.settings.stats)
    stats_path = absolute_path(runtime.settings.stats);
  if (runtime.settings.trace)
    trace_path = absolute_path(runtime.settings.trace);
  owner = getpid();
  observe_start(&runtime);
  /* After the observer's, so that its lock is taken second, as in a directive. */
  pthread_atfork(before_fork, in_parent, in_child);
  if (is_member)
    faults_explain();
}

/* Returns an errno, or 0. */
static int write_file(const char *path, void (*print)(struct runtime *, FILE *)) {
  FILE *file = fopen(path, "we");
  if (!file)
    return errno;
  print(&runtime, file);
  int error = fflush(file) == 0 && !ferror(file) ? 0 : errno;
  /* Or a script might take a part of the figures for all. A device or a pipe cannot be emptied. */
  if (error)
    (void)!ftruncate(fileno(file), 0);
  return fclose(file) == 0 || error ? error : errno;
}

static void write_report(const char *variable, const char *path,
                         void (*print)(struct runtime *, FILE *)) {
  int error = path ? write_file(path, print) : 0;
  if (error)
    fprintf(stderr, "acccluster: warning: cannot write %s to '%s': %s\n", variable, path,
            strerror(error));
}

/* In one write, so that the launcher does not mix the lines of several ranks. */
static void print_reports(bool prints_stats, bool prints_trace) {
  char *text = NULL;
  size_t bytes = 0;
  FILE *out = open_memstream(&text, &bytes);
  if (!out)
    return;
  if (prints_stats)
    stats_print_table(&runtime, out);
  if (prints_trace)
    trace_print(&runtime, out);
  fclose(out);
  fwrite(text, 1, bytes, stderr);
  free(text);
}

static bool is_stream(const char *path) { return path && strcmp(path, "-") == 0; }

/* Null unless the path is a file's. The caller frees it. */
static char *own_file(const char *path) {
  if (!path || is_stream(path))
    return NULL;
  return runtime.membership.is_member ? format_text("%s.%d", path, runtime.membership.rank)
                                      : duplicate_text(path);
}

static void write_reports(void) {
  char *stats = own_file(stats_path), *trace = own_file(trace_path);
  stats_fetch(&runtime);
  print_reports(is_stream(stats_path), is_stream(trace_path));
  write_report("ACCCLUSTER_STATS", stats, stats_print_json);
  write_report("ACCCLUSTER_TRACE", trace, trace_print);
  free(stats);
  free(trace);
}

/* A destructor runs after the program's own exit handlers, which may still use the devices. */
__attribute__((destructor)) static void stop(void) {
  if (!enter_at_exit())
    return;
  queues_drain(&runtime);
  fflush(stdout);
  if (runtime.ledger.detail)
    write_reports();
  runtime.link.stop();
  has_stopped = true;
  exiting_thread = pthread_self();
  process_leave();
}
