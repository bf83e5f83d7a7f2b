/* A thread of our own does all the saving but that of an ordinary exit. It can save a program that
 * hangs until it is killed, and a signal handler need only wake it and wait. */
#include "lifetime.h"

#include "destination.h"
#include "guard.h"
#include "invocation.h"
#include "link/launcher.h"
#include "objects.h"
#include "support/fatal.h"

#include <errno.h>
#include <math.h>
#include <poll.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

enum {
  PATIENT_MILLISECONDS = 1000, /* for another thread to leave the recorder */
  MOST_MILLISECONDS = 8000,    /* for a save that a crash may have left waiting for a lock */
  SECONDS_FOR_A_SECOND_SAVED = 20,
};
static const double first_pause = 0.05, usual_pause = 0.25;

static struct destination destination;
static struct run run = {.ending = "running"};
static double start_time, pause_seconds;
static pid_t owner; /* the process that the destination is for */
static bool is_new_child;

static sem_t alarm_bell;
static atomic_bool is_urgent, has_ended, is_saved, main_has_left;
static _Atomic(const char *) requested_ending;

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

static void save(const char *ending, bool is_whole, bool is_last) {
  int program_errno = errno;
  shadow_count(&the_shadow);
  run.ending = ending;
  run.seconds = now() - start_time;
  struct image image = database_image(&run);
  is_saved = destination_write(&destination, image, is_whole, !is_last);
  image_free(image);
  has_ended = is_last;
  errno = program_errno;
}

static void save_as_asked(void) {
  static int64_t saved_tick = -1;
  const char *ending = requested_ending;
  if (has_ended)
    return;
  if (ending) {
    save(ending, !run.signal, true);
    return;
  }
  double start = now();
  if (shadow_count(&the_shadow) || saved_tick != the_shadow.cohorts.tick)
    save("running", false, false);
  saved_tick = the_shadow.cohorts.tick;
  pause_seconds = fmax(usual_pause, SECONDS_FOR_A_SECOND_SAVED * (now() - start));
}

/* After pthread_exit in main, the process ends when its last thread does. The main thread is still
 * listed, and a folder has two links of its own. */
static bool is_last_thread(void) {
  struct stat tasks;
  return main_has_left && stat("/proc/self/task", &tasks) == 0 && tasks.st_nlink <= 2 + 2;
}

static void note_main_leaving(void *unused) {
  (void)unused;
  main_has_left = true;
}

static void *keep_saving(void *unused) {
  for (pause_seconds = first_pause; !has_ended && !is_last_thread();
       guard_visit(save_as_asked, &is_urgent)) {
    double seconds, fraction = modf(now() + pause_seconds, &seconds);
    sem_clockwait(&alarm_bell, CLOCK_MONOTONIC,
                  &(struct timespec){(time_t)seconds, (long)(fraction * 1e9)});
  }
  return unused;
}

/* Safe in a signal handler. */
static void ask_for_last_save(const char *ending, int signal) {
  if (getpid() != owner || has_ended)
    return;
  if (!requested_ending) {
    run.signal = signal;
    requested_ending = ending;
  }
  is_urgent = is_urgent || guard_is_inside();
  sem_post(&alarm_bell);
  for (int waited = 0; waited < MOST_MILLISECONDS && !has_ended; waited++) {
    is_urgent = is_urgent || waited > PATIENT_MILLISECONDS;
    poll(NULL, 0, 1);
  }
}

static void end_by_signal(int number) {
  ask_for_last_save("signal", number);
  fatal_pass_on(number);
}

/* The program's signals must go to its own threads. */
static void start_saving(const char *path, const char *label) {
  if (!destination_choose(&destination, path, label))
    fatal_exit(EXIT_FAILURE);
  sem_init(&alarm_bell, 0, 0);
  sigset_t all, old;
  pthread_t thread;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &old);
  if (pthread_create(&thread, NULL, keep_saving, NULL) == 0)
    pthread_detach(thread);
  pthread_sigmask(SIG_SETMASK, &old, NULL);
  owner = getpid();
}

static _Thread_local bool entered_for_fork;

static void before_fork(void) { entered_for_fork = guard_enter(); }

static void in_parent(void) {
  if (entered_for_fork)
    guard_leave();
}

static void in_child(void) {
  guard_start();
  is_new_child = true;
  main_has_left = false;
}

void lifetime_start(const struct runtime *runtime) {
  char label[32];
  start_time = now();
  run.command = invocation_command();
  run.directory = invocation_directory();
  run.starts_mpi = runtime->membership.is_member;
  run.rank = runtime->membership.rank;
  run.rank_count = run.starts_mpi ? launcher_rank_count() : 1;
  snprintf(label, sizeof label, "%d", run.rank);
  guard_start();
  start_saving(runtime->settings.database ? runtime->settings.database : "run.db",
               run.rank ? label : NULL);
  fatal_catch(end_by_signal);
  pthread_key_t key;
  if (pthread_key_create(&key, note_main_leaving) == 0)
    pthread_setspecific(key, &run);
  pthread_atfork(before_fork, in_parent, in_child);
}

void lifetime_note_use(void) {
  char label[32];
  if (!is_new_child)
    return;
  is_new_child = false;
  snprintf(label, sizeof label, "child%d", (int)getpid());
  start_saving(destination.path, label);
}

void lifetime_end_with_error(void) {
  if (getpid() == owner && !has_ended)
    save("error", false, true);
}

/* The program's exit handlers and destructors have run. The recording is what the run was for, so
 * one that is lost is a failure. */
__attribute__((destructor)) static void end_by_exit(void) {
  if (getpid() != owner)
    return;
  if (guard_enter()) {
    if (!has_ended)
      save("exit", true, true);
    guard_leave();
  }
  ask_for_last_save("exit", 0);
  if (!is_saved) {
    fflush(NULL);
    fatal_exit(EXIT_FAILURE);
  }
}

/* These two take the place of the C library's, which run no destructors. */
void _exit(int status) {
  ask_for_last_save("exit", 0);
  fatal_exit(status || getpid() != owner || is_saved ? status : EXIT_FAILURE);
}

void _Exit(int status) { _exit(status); }
