/* A launcher kills the ranks that a dead one leaves behind, and mixes their statuses into the
 * job's, so that an abort reads as "Terminated" and _exit(3) as "Killed". Rank 0 therefore
 * dismisses the others first. A thread stands by to do that, since a signal handler may only wake
 * it and wait. */
#include "link/endings.h"

#include "device/driver.h"
#include "link/launcher.h"
#include "link/messages.h"
#include "support/fatal.h"
#include "support/integers.h"
#include "support/threads.h"

#include <dlfcn.h>
#include <mpi.h>
#include <poll.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
  DISMISSAL_MILLISECONDS = 3000, /* for the ranks to run what they were sent */
  ABORT_SECONDS = 2,             /* for MPI_Abort, which a crash may have left waiting for a lock */
  GRACE_SECONDS = 5,             /* for the program to save its work after SIGTERM */
  OUTPUT_MILLISECONDS = 100,
  TURN_MILLISECONDS = 300,
  LAST_TURN = 8,
  SIGNAL_STATUS = 128,
};

static pid_t leader; /* rank 0 of several, and not a child that it has forked */
static pid_t member; /* likewise any rank of several, in a program that calls MPI */
static int own_rank;
static bool (*stop_ranks)(void);
static int exit_status;
static sem_t alarm_bell;
static atomic_bool is_stopping, has_stopped;
/* Once MPICH's launcher has passed a signal on, it takes any orderly end for a success. */
static atomic_bool was_signalled;
static struct sigaction before_ours[NSIG]; /* a library's handlers for crashes */

/* MPI is left by the thread that ends the program, which normally is the one that joined it. */
void endings_stop(void) {
  while (atomic_exchange(&is_stopping, true))
    pause();
  was_signalled = stop_ranks();
  if (!was_signalled)
    leave_mpi();
  has_stopped = true;
}

static void *stand_by(void *unused) {
  while (sem_wait(&alarm_bell) != 0)
    ;
  endings_stop();
  return unused;
}

/* Returns whether the other ranks have been let go in time. */
static bool dismiss_ranks(void) {
  if (!has_stopped)
    sem_post(&alarm_bell);
  for (int waited = 0; waited < DISMISSAL_MILLISECONDS && !has_stopped; waited += 10)
    poll(NULL, 0, 10);
  return has_stopped;
}

static _Noreturn void abort_job(int status) {
  sigset_t none;
  sigemptyset(&none);
  leader = 0;
  signal(SIGALRM, SIG_DFL);
  pthread_sigmask(SIG_SETMASK, &none, NULL);
  alarm(ABORT_SECONDS);
  /* The launcher drops the output that it has not read by then. */
  poll(NULL, 0, OUTPUT_MILLISECONDS);
  abandon_mpi(status);
}

static void end_with(int status) {
  if (getpid() != leader)
    return;
  if (!dismiss_ranks() || (was_signalled && status))
    abort_job(status);
  if (atomic_exchange(&was_signalled, false))
    leave_mpi();
}

/* Ranks tend to end alike, so they speak in turns, and the first to end has the others killed. */
static void await_turn(void) {
  poll(NULL, 0, (int)smaller(own_rank, LAST_TURN) * TURN_MILLISECONDS);
}

static _Noreturn void abort_by_signal(int number) {
  fatal_print("acccluster: error: signal %d (%s) has ended the program\n", number,
              sigdescr_np(number));
  abort_job(SIGNAL_STATUS + number);
}

static void end_by_driver(int number) {
  static atomic_flag has_crashed = ATOMIC_FLAG_INIT;
  while (atomic_flag_test_and_set(&has_crashed))
    pause();
  await_turn();
  driver_explain_crash(number);
  fatal_pass_on(number);
}

static void end_by_signal(int number) {
  if (fatal_is_crash(number) && thread_is_drivers()) {
    end_by_driver(number);
    return;
  }
  if (getpid() == leader &&
      (!(fatal_is_crash(number) ? dismiss_ranks() : has_stopped) || was_signalled))
    abort_by_signal(number);
  fatal_pass_on(number);
}

/* In a program that calls MPI. Its launcher too would report a success. */
static void end_member(int number) {
  int has_started = 0, has_ended = 0;
  PMPI_Initialized(&has_started);
  PMPI_Finalized(&has_ended);
  if (getpid() == member && has_started && !has_ended) {
    await_turn();
    abort_by_signal(number);
  }
  fatal_pass_on(number);
}

/* A faulting instruction is run again when this returns, and meets the library's handler. */
static void sort_crash(int number, siginfo_t *crash, void *context) {
  (void)context;
  if (thread_is_drivers() || before_ours[number].sa_handler == SIG_DFL) {
    end_by_signal(number);
    return;
  }
  sigaction(number, &before_ours[number], NULL);
  if (crash->si_code <= 0)
    raise(number);
}

/* UCX, which MPI loads, takes signals as it does: a crash prints its backtrace, and SIGHUP turns on
 * its log and ends nothing. A program without MPI must behave as its serial build does. */
static void take_signals_from_mpi(void) {
  void (*give_back)(void) = (void (*)(void))dlsym(RTLD_DEFAULT, "ucs_debug_disable_signals");
  if (give_back)
    give_back();
}

static void start_member(void) {
  member = getpid();
  own_rank = launcher_rank();
  fatal_catch_one(SIGINT, end_member);
  /* Open MPI's launcher reports this one, and sends it to the others when a rank has failed. */
#ifndef OPEN_MPI
  fatal_catch_one(SIGTERM, end_member);
#endif
}

void endings_start(bool program_has_mpi) {
  if (!program_has_mpi)
    take_signals_from_mpi();
  else if (launcher_has_other_ranks())
    start_member();
  struct sigaction ours = {.sa_sigaction = sort_crash, .sa_flags = SA_SIGINFO | SA_ONSTACK};
  sigfillset(&ours.sa_mask);
  for (int number = 1; number < SIGRTMIN; number++)
    if (fatal_is_crash(number))
      sigaction(number, &ours, &before_ours[number]);
}

static void end_quickly(void) { end_with(EXIT_FAILURE); }

int endings_lead(bool (*stop)(void)) {
  pthread_t thread;
  stop_ranks = stop;
  sem_init(&alarm_bell, 0, 0);
  int error = thread_start(&thread, stand_by, NULL);
  if (error)
    return error;
  pthread_detach(thread);
  leader = getpid();
  fatal_catch(end_by_signal);
  at_quick_exit(end_quickly);
  return 0;
}

static void end_grace(int number) {
  (void)number;
  signal(SIGTERM, SIG_DFL);
  raise(SIGTERM);
}

static void note_signal(int number) {
  (void)number;
  was_signalled = true;
}

bool endings_was_signalled(void) { return was_signalled; }

static void start_grace(int number) {
  note_signal(number);
  signal(number, SIG_IGN);
  signal(SIGALRM, end_grace);
  alarm(GRACE_SECONDS);
}

/* A launcher sends these to every rank, but they are meant for the program, whose handler may still
 * need its data. */
void endings_follow(int rank) {
  static const int numbers[] = {SIGINT, SIGQUIT, SIGUSR1, SIGUSR2, SIGALRM};
  own_rank = rank;
  for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++)
    signal(numbers[i], note_signal);
  signal(SIGTERM, start_grace);
  signal(SIGCHLD, SIG_DFL);
}

static void note_status(int status, void *unused) {
  (void)unused;
  exit_status = status;
}

void endings_watch_exit(void) { on_exit(note_status, NULL); }

/* This runs after the destructor that normally stops the link, which cannot if exit() interrupted a
 * directive. */
__attribute__((destructor(101))) static void end_by_exit(void) {
  if (getpid() != leader)
    return;
  if (!has_stopped || was_signalled)
    fflush(NULL);
  end_with(exit_status);
}

/* These two take the place of the C library's, which run no destructors. */
void _exit(int status) {
  end_with(status);
  fatal_exit(status);
}

void _Exit(int status) { _exit(status); }
