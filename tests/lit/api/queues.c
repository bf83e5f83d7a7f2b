// A call on a queue returns while the device is busy, and its results are in after the wait.
// RUN: acc-cc -O2 %s -o %t
// RUN: %t | FileCheck %s
// RUN: env ACCCLUSTER_SPLIT=always %mpiexec -n 3 %t | FileCheck %s
#include <assert.h>
#include <openacc.h>
#include <stdio.h>

enum { N = 30000 };
static unsigned slow[4], values[N];

static void churn(long steps, int queue) {
#pragma acc parallel loop copy(slow) async(queue)
  for (int i = 0; i < 4; i++)
    for (long step = 0; step < steps; step++)
      slow[i] = slow[i] * slow[i] + 12345;
}

static void increment(long *sum, int queue) {
#pragma acc parallel loop copy(values) async(queue)
  for (int i = 0; i < N; i++)
    values[i]++;
#pragma acc parallel loop copyin(values) reduction(+:sum[0:1]) async(queue)
  for (int i = 0; i < N; i++)
    sum[0] += values[i];
}

static void say(int number, int queue) {
#pragma acc serial async(queue)
  printf("said %d\n", number);
}

int main(void) {
  // A kernel's first launch waits for its build.
  long sum = 0;
  churn(1, acc_async_sync);
  increment(&sum, acc_async_sync);
  // CHECK: said 1
  say(1, acc_async_sync);

  increment(&sum, 1);
  churn(200000000, 2);
  increment(&sum, 3);
  assert(!acc_async_test(2) && !acc_async_test_all() && acc_async_test(9));
  int queues[] = {3, acc_async_sync, 1};
  assert(acc_wait_any(3, queues) == 2);
  acc_wait_async(3, 4);
  assert(!acc_async_test(4));
  while (!acc_async_test(4))
    ;
  assert(sum == 6 * N && values[N - 1] == 3);

  acc_set_default_async(5);
#pragma acc parallel loop reduction(+:sum) async
  for (int i = 0; i < N; i++)
    sum--;
  acc_wait(5);
  assert(sum == 5 * N && acc_get_default_async() == 5);

  // CHECK-NEXT: said 2
  say(2, 7);
}
