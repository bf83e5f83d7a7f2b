/* The calls that begin and end a job. */
#include "api/process.h"
#include "link/foreign.h"
#include "link/launcher.h"
#include "link/node.h"
#include "link/waiting.h"
#include "mpi/pending.h"

#include <dlfcn.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_MILLISECONDS = 1000 };

static _Noreturn void refuse(const char *name, const char *why) {
  const struct acc_site site = {name, 0};
  struct runtime *runtime = process_enter(&site);
  report_error(&site, "%s", why);
  runtime_abort(runtime);
}

/* The libraries' handles differ in size, so each would crash on the other's. */
static bool has_foreign_library(void) {
#ifdef OPEN_MPI
  return dlsym(RTLD_DEFAULT, "MPIR_Dup_fn");
#else
  return dlsym(RTLD_DEFAULT, "ompi_mpi_comm_world");
#endif
}

static void check_start(const char *name) {
  if (launcher_is_hidden())
    refuse(name, "this call was not foreseen, so only rank 0 runs the program; set "
                 "ACCCLUSTER_MPI=program to run it on every rank");
  if (has_foreign_library())
    refuse(name, "the program is linked with another MPI library than acccluster was built with; "
                 "build both with the same");
  /* The recorder does not itself load the library. */
  if (!dlsym(RTLD_DEFAULT, "PMPI_Init") && observer_records)
    refuse(name, "the program is not linked with an MPI library; add that of 'mpicc -show'");
}

/* A launcher that ends a job drops the output that it has not yet read. */
static void wait_until_read(int descriptor) {
  struct stat status;
  if (fstat(descriptor, &status) != 0 || !S_ISFIFO(status.st_mode))
    return;
  for (int waited = 0, unread = 0;
       waited < MOST_MILLISECONDS && ioctl(descriptor, FIONREAD, &unread) == 0 && unread; waited++)
    poll(NULL, 0, 1);
}

static void exit_at_once(int status, void *unused) {
  (void)unused;
  _exit(status);
}

/* A library's MPI_Abort may call exit(), whose handlers would wait for the device. */
static int abort_job(MPI_Comm comm, int status) {
  fflush(NULL);
  wait_until_read(STDOUT_FILENO);
  wait_until_read(STDERR_FILENO);
  on_exit(exit_at_once, NULL);
  return PMPI_Abort(comm, status);
}

static void abandon(void) {
  int has_ended = 0, rank_count = 1;
  PMPI_Finalized(&has_ended);
  if (!has_ended)
    PMPI_Comm_size(MPI_COMM_WORLD, &rank_count);
  if (rank_count > 1)
    abort_job(MPI_COMM_WORLD, EXIT_FAILURE);
}

/* The job's size if the launcher does not say, which is never too few. */
static int stated_ranks_on_node(void) {
  const char *text = getenv("MPI_LOCALNRANKS");
  text = text ? text : getenv("OMPI_COMM_WORLD_LOCAL_SIZE");
  int count = text ? (int)strtol(text, NULL, 10) : 0;
  if (count <= 0)
    PMPI_Comm_size(MPI_COMM_WORLD, &count);
  return count;
}

/* Returns this rank's number on its machine, or -1 if the launcher has given that. Asking MPI is a
 * collective call, which another program of the same job would not make. */
static int join_node(void) {
  if (!launcher_gives_node_rank())
    return node_join();
  waiting_begin(stated_ranks_on_node());
  return -1;
}

/* A call that was not foreseen does no harm where the launcher has no other ranks. */
static int join(const char *name, int error) {
  if (error != MPI_SUCCESS)
    return error;
  refuse_foreign_launcher();
  int turn = join_node();
  launcher_take_place();
  struct membership *membership = &process_enter(&(struct acc_site){name, 0})->membership;
  membership->is_member = true;
  membership->abandon = abandon;
  membership->turn = membership->turn < 0 ? turn : membership->turn;
  PMPI_Comm_rank(MPI_COMM_WORLD, &membership->rank);
  process_leave();
  return error;
}

/* The parameters' names differ from one mpi.h to another.
 * NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */

int MPI_Init(int *count, char ***words) {
  check_start(__func__);
  return join(__func__, PMPI_Init(count, words));
}

int MPI_Init_thread(int *count, char ***words, int wanted, int *provided) {
  check_start(__func__);
  return join(__func__, PMPI_Init_thread(count, words, wanted, provided));
}

/* A library that asks must not take the runtime's ranks for the program's. */
int MPI_Initialized(int *has_started) {
  *has_started = 0;
  return launcher_is_hidden() ? MPI_SUCCESS : PMPI_Initialized(has_started);
}

/* Queued work prints and fails while the ranks can still be ended together. */
int MPI_Finalize(void) {
  if (!launcher_is_hidden()) {
    pending_sweep(true);
    process_drain();
  }
  return PMPI_Finalize();
}

int MPI_Abort(MPI_Comm comm, int status) {
  observe_abort();
  return abort_job(comm, status);
}

/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
