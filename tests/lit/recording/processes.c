// Host threads share one recording. A forked child has its own, if it uses a directive.
// RUN: rm -rf %t && mkdir %t && cd %t && acc-cc --instrument -O1 -pthread %s -o program
// RUN: ./program && ls *.db | count 2
// RUN: %query run.db "SELECT writer_side, sum(bytes_read) FROM needs GROUP BY 1" \
// RUN:   "SELECT * FROM stale_reads" "SELECT * FROM uninitialised_reads" \
// RUN:   | FileCheck --match-full-lines %s
// RUN: %query run.child*.db "SELECT sum(uploads) FROM transfers" | grep -x 1
// CHECK: device 6400000
// CHECK-NEXT: host 6400000
// CHECK-NEXT: none
// CHECK-NEXT: none
#include <assert.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum { THREADS = 4, STEPS = 100, N = 2000 };

static void step(long value) {
  long *a = malloc(N * sizeof *a);
  for (int i = 0; i < N; i++)
    a[i] = value;
#pragma acc parallel loop copy(a[0 : N])
  for (int i = 0; i < N; i++)
    a[i] += i;
  for (int i = 0; i < N; i++)
    assert(a[i] == value + i);
  free(a);
}

static void *work(void *unused) {
  for (int i = 0; i < STEPS; i++)
    step(i);
  return unused;
}

static void run_child(int uses_directives) {
  int status = 1;
  if (!fork()) {
    if (uses_directives)
      step(0);
    exit(0);
  }
  assert(wait(&status) > 0 && status == 0);
}

int main(void) {
  run_child(1);
  pthread_t threads[THREADS - 1];
  for (int i = 0; i < THREADS - 1; i++)
    pthread_create(&threads[i], NULL, work, NULL);
  run_child(0);
  work(NULL);
  for (int i = 0; i < THREADS - 1; i++)
    pthread_join(threads[i], NULL);
}
