// Seeded random steps on arrays of pointers, on any queue, against a model of the device's copies.
// RUN: acc-cc -O2 %s -o %t
// RUN: %t
// RUN: env ACCCLUSTER_SPLIT=always %mpiexec -n 3 %t
#include <assert.h>
#include <openacc.h>
#include <stdlib.h>
#include <string.h>

enum { N = 12, M = 21, ROUNDS = 25, STEPS = 40 };

// Row r has storage[r] on the host and device[r] in the model. rows[i] points to row which[i].
static int *storage[N], *rows[N], which[N], device[N][M];
static unsigned seed = 1;

static int pick(int count) {
  seed = seed * 1103515245 + 12345;
  return (int)(seed >> 16) % count;
}

static int any_queue(void) { return pick(3) ? pick(3) : acc_async_sync; }

static void fill(int row) {
  for (int j = 0; j < M; j++)
    device[row][j] = storage[row][j] = pick(100);
}

static void enter_row(int i) {
#pragma acc enter data copyin(rows[i][0:M]) async(any_queue())
}

static void add(int first, int count, int value) {
#pragma acc parallel loop present(rows[0:N]) async(any_queue())
  for (int i = first; i < first + count; i++)
    for (int j = 0; j < M; j++)
      rows[i][j] += value * i + j;
  for (int i = first; i < first + count; i++)
    for (int j = 0; j < M; j++)
      device[which[i]][j] += value * i + j;
}

static void check(int first, int count) {
  int queue = any_queue();
#pragma acc update self(rows[first:count][0:M]) async(queue)
#pragma acc wait(queue)
  for (int i = first; i < first + count; i++)
    assert(!memcmp(rows[i], device[which[i]], sizeof *device));
}

static void swap(int i, int k) {
  int row = which[i];
  acc_wait_all();
  rows[i] = storage[which[i] = which[k]];
  rows[k] = storage[which[k] = row];
#pragma acc update device(rows[0:N])
}

// The region counts the row too, so it stays until the region ends.
static void replace(int i) {
  acc_wait_all();
#pragma acc data present(rows[0:N][0:M])
  {
    acc_delete(rows[i], sizeof *device);
    assert(acc_is_present(rows[i], sizeof *device));
  }
  assert(!acc_is_present(rows[i], sizeof *device));
  fill(which[i]);
  enter_row(i);
}

static void step(void) {
  int first = pick(N), count = 1 + pick(N - first), kind = pick(12);
  if (kind == 0) {
    swap(first, pick(N));
  } else if (kind == 1) {
    replace(first);
  } else if (kind < 4) {
    acc_wait_all();
    fill(which[first]);
    acc_update_device_async(rows[first], sizeof *device, any_queue());
  } else if (kind < 6) {
    check(first, count);
  } else {
#pragma acc data present(rows[0:N][0:M])
    add(first, count, pick(9));
  }
}

int main(void) {
  int *pool = malloc(N * (M + 3) * sizeof *pool);
  for (int round = 0; round < ROUNDS; round++) {
    int pitch = M + pick(4), backwards = pick(2);
    for (int i = 0; i < N; i++) {
      rows[i] = storage[which[i] = i] = pool + (backwards ? N - 1 - i : i) * pitch;
      fill(i);
    }
    int together = pick(N + 1);
#pragma acc enter data create(rows[0:N]) copyin(rows[0:together][0:M])
    for (int i = together; i < N; i++)
      enter_row(i);
    for (int i = 0; i < STEPS; i++)
      step();
#pragma acc exit data copyout(rows[0:N][0:M]) finalize
    assert(!acc_is_present(rows, 1));
    for (int row = 0; row < N; row++)
      assert(!memcmp(storage[row], device[row], sizeof *device) &&
             !acc_is_present(storage[row], 1));
  }
  free(pool);
}
