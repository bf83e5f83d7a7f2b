/* Makes one stale read in each of argv[2] steps, and ends as argv[1] says. */
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { N = 64 };
static int a[N];

static int overflow(volatile int depth) { return depth < 0 ? 0 : overflow(depth + 1) + depth; }

/* Killed, it has only what was saved while it ran. */
static void wait_until_saved(const char *path) {
  while (access(path, F_OK))
    usleep(1000);
}

static void spin_in_a_kernel(void) {
  ualarm(20000, 0);
#pragma acc serial present(a)
  for (unsigned long i = 0; a[i % N] >= 0; i++)
    a[i % N] = (int)(i % 1000);
}

static void write_outside(int by) {
#pragma acc parallel loop present(a)
  for (int i = 0; i < N; i++)
    a[a[i] + by] = 0;
}

static void *linger(void *unused) {
  usleep(100000);
  puts("lingered");
  return unused;
}

int main(int argc, char **argv) {
  int sum = 0;
#pragma acc enter data copyin(a)
  for (int step = 0; step < strtol(argv[2], NULL, 10); step++) {
#pragma acc parallel loop present(a)
    for (int i = 0; i < N; i++)
      a[i] = step;
    sum += a[step % N];
#pragma acc update self(a[step % N : 1])
  }
  const char *how = argv[1];
  if (!strcmp(how, "crash"))
    sum += *(volatile int *)16;
  if (!strcmp(how, "overflow"))
    sum += overflow(0);
  if (!strcmp(how, "abort"))
    abort();
  if (!strcmp(how, "terminate"))
    raise(SIGTERM);
  if (!strcmp(how, "kill")) {
    wait_until_saved(argv[argc - 1]);
    raise(SIGKILL);
  }
  if (!strcmp(how, "_exit"))
    _exit(3);
  pthread_t thread;
  if (!strcmp(how, "thread") && !pthread_create(&thread, NULL, linger, NULL))
    pthread_exit(NULL);
  if (!strcmp(how, "spin"))
    spin_in_a_kernel();
  if (!strcmp(how, "outside"))
    write_outside(1 << 20);
  if (!strcmp(how, "chdir") && chdir("/"))
    return 1;
  printf("sum %d\n", sum);
}
