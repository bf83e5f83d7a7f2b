/* victim EVENT: smooths an array, meets the event halfway, and prints "right" if the result is.
 * With -DOWN_MPI every rank does so, and the event is rank 0's. */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef OWN_MPI
#include <mpi.h>
#endif

enum { N = 4096, STEPS = 8 };

static unsigned a[N], b[N], expected[2][N];
static const char *event;
static int *volatile nowhere;
static volatile sig_atomic_t is_interrupted;

static int is(const char *name) { return strcmp(event, name) == 0; }

static void smooth(unsigned *to, const unsigned *from) {
#pragma acc parallel loop present(to[0 : N], from[0 : N])
  for (int i = 1; i < N - 1; i++)
    to[i] = from[i - 1] + 3 * from[i] + from[i + 1];
}

static void meet_others(void) {
#ifdef OWN_MPI
  MPI_Barrier(MPI_COMM_WORLD);
#endif
}

static void note_interrupt(int number) { is_interrupted = number; }

static void run_child(void) {
  int status = -1;
  fflush(stdout);
  pid_t child = fork();
  if (!child) {
    if (is("fork-directive"))
      smooth(b, a);
    if (is("fork-crash"))
      raise(SIGSEGV);
    exit(7);
  }
  waitpid(child, &status, 0);
  printf("child: %d\n", WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status));
}

/* No result comes back, and no rank needs another's bytes. */
static void churn(void) {
  static unsigned from[N], to[N];
  for (;;) {
#pragma acc data create(from, to)
    smooth(to, from);
  }
}

static void await_signal(void) {
  if (is("handle"))
    signal(SIGINT, note_interrupt);
  if (is("handle-exit"))
    signal(SIGINT, exit); /* NOLINT(bugprone-signal-handler): programs do */
  /* Not through a stream, which exit() in the handler might flush a second time. */
  if (write(STDOUT_FILENO, "ready\n", strlen("ready\n")) < 0)
    abort();
  while (is("idle"))
    pause();
  while (!is_interrupted)
    smooth(b, a);
}

static void meet_event(void) {
  if (is("crash"))
    *nowhere = 1;
  if (is("abort"))
    abort();
  if (is("_exit"))
    _exit(3);
  if (is("_Exit"))
    _Exit(0);
  if (is("quick_exit"))
    quick_exit(4);
  if (strncmp(event, "fork", 4) == 0)
    run_child();
  if (is("system"))
    printf("child: %d\n", system(getenv("COMMAND"))); /* NOLINT(bugprone-command-processor) */
  if (is("churn"))
    churn();
  if (is("idle") || is("busy") || strncmp(event, "handle", 6) == 0)
    await_signal();
  if (is("handle") && getenv("THEN_FAIL"))
    smooth(expected[0], expected[1]);
}

int main(int argc, char **argv) {
  int rank = 0;
#ifdef OWN_MPI
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
#endif
  event = argc > 1 && !rank ? argv[1] : "none";
  for (int i = 1; i < N - 1; i++)
    expected[0][i] = a[i] = i * i;
#pragma acc data copy(a) copyin(b)
  for (int step = 0; step < STEPS; step += 2) {
    smooth(b, a);
    smooth(a, b);
    meet_others();
    if (step == STEPS / 2)
      meet_event();
  }
  for (int step = 0; step < STEPS; step++)
    for (int i = 1; i < N - 1; i++) {
      const unsigned *from = expected[step % 2];
      expected[!(step % 2)][i] = from[i - 1] + 3 * from[i] + from[i + 1];
    }
  meet_others();
  if (!rank)
    puts(memcmp(a, expected[0], sizeof a) ? "wrong" : "right");
#ifdef OWN_MPI
  MPI_Finalize();
#endif
}
