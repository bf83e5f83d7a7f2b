/* Host threads use directives at once: on arrays of their own, on one that they share, and on
 * queues. With "endless", main returns while they are still at it, and with "leave" it ends first. */
#include <assert.h>
#include <openacc.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#ifdef OWN_MPI
#include <mpi.h>
#endif

enum { THREADS = 4, STEPS = 40, N = 3000 };

static long table[N], rows[THREADS][N];
static atomic_int steps_done;
static int is_endless;

static void step(int thread, long value) {
  int n = N - thread;
  long *a = malloc(n * sizeof *a), *row = rows[thread], sum = 0;
  for (int i = 0; i < n; i++)
    a[i] = value;
#pragma acc data copy(a[0 : n]) copyin(table)
  {
#pragma acc parallel loop async(thread)
    for (int i = 0; i < n; i++)
      a[i] += table[n - 1 - i];
#pragma acc parallel loop reduction(+ : sum) present(row[0 : N]) wait(thread)
    for (int i = 0; i < n; i++) {
      sum += a[i];
      row[i] += thread;
    }
  }
  assert(sum == n * value + (long)n * (n - 1) / 2);
#pragma acc parallel loop copy(a[0 : n])
  for (int i = 0; i < n; i++)
    a[i] += i;
  for (int i = 0; i < n; i++)
    assert(a[i] == value + n - 1);
  free(a);
  steps_done++;
}

static void *work(void *number) {
  int thread = (int)(size_t)number;
  for (int i = 0; i < STEPS || is_endless; i++)
    step(thread, i * THREADS + thread);
#pragma acc update self(rows[thread][0 : N])
  assert(rows[thread][N / 2] == (long)STEPS * thread);
  return NULL;
}

static void report(void) { puts(is_endless || steps_done == THREADS * STEPS ? "right" : "wrong"); }

int main(int argc, char **argv) {
#ifdef OWN_MPI
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &(int){0});
#endif
  is_endless = argc > 1 && strcmp(argv[1], "endless") == 0;
  for (int i = 0; i < N; i++)
    table[i] = i;
  acc_copyin(rows, sizeof rows);
  pthread_t threads[THREADS];
  for (size_t i = 0; i < THREADS; i++)
    pthread_create(&threads[i], NULL, work, (void *)i);
  if (argc > 1 && !is_endless) {
    atexit(report);
    pthread_exit(NULL);
  }
  while (is_endless && steps_done < STEPS)
    sched_yield();
  for (int i = 0; i < THREADS && !is_endless; i++)
    pthread_join(threads[i], NULL);
  report();
#ifdef OWN_MPI
  MPI_Finalize();
#endif
}
