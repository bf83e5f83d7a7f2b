/* long_run KIND COUNT: launches COUNT kernels, and checks their results. It prints "ready" after a
 * fifth of them and at the end, and waits for a line each time, so that its memory can be read. */
#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { N = 4096, QUEUES = 100000 };

static long a[N], expected[N + 1]; /* the second holds the differences between neighbours */

static void add(int first, int count, long value, int queue) {
#pragma acc parallel loop present(a) async(queue)
  for (int i = first; i < first + count; i++)
    a[i] += value;
  expected[first] += value;
  expected[first + count] -= value;
}

static void sum_new_array(int count, long value) {
  long *b = malloc(count * sizeof *b), sum = 0;
  for (int i = 0; i < count; i++)
    b[i] = value;
#pragma acc data copyin(b[0 : count])
#pragma acc parallel loop reduction(+ : sum)
  for (int i = 0; i < count; i++)
    sum += b[i];
  assert(sum == count * value);
  free(b);
}

static void launch(const char *kind, long step) {
  enum { SYNC = -2 };
  if (strcmp(kind, "same") == 0)
    add(0, N, 1, SYNC);
  else if (strcmp(kind, "changing") == 0)
    add((int)(step % 1999), (int)(1000 + step % 997), step, SYNC);
  else if (strcmp(kind, "queues") == 0)
    add(0, N, step, (int)(step % QUEUES));
  else
    sum_new_array((int)(100 + step % 1999), step);
}

int main(int argc, char **argv) {
  assert(argc == 3);
  long count = strtol(argv[2], NULL, 10);
#pragma acc data copy(a)
  for (long step = 1; step <= count; step++) {
    launch(argv[1], step);
    if (step == count / 5 || step == count) {
#pragma acc wait
      puts("ready");
      fflush(stdout);
      getchar();
    }
  }
  for (long i = 0, value = 0; i < N; i++) {
    value += expected[i];
    assert(a[i] == value);
  }
}
