// What the modifiers, no_create and declare copy, and when.
// RUN: acc-cc -O2 %s -o %t
// RUN: %t
// RUN: env ACCCLUSTER_SPLIT=always %mpiexec -n 3 %t
#include <assert.h>
#include <openacc.h>
#include <stdlib.h>

enum { N = 2000 };
static const int constants[N] = {[N - 1] = 5};
static int declared[N] = {7}, values[N];
#pragma acc declare copyin(declared)

static void zero_and_always(void) {
  values[N - 1] = 9;
#pragma acc data create(zero: values)
  {
#pragma acc parallel loop copyout(always: values) copy(constants)
    for (int i = 0; i < N; i++)
      values[i] += constants[i];
    assert(values[N - 1] == 5);
    values[0] = 3;
#pragma acc data copyin(always: values[0:1])
    values[0] = 0;
#pragma acc update self(values)
    assert(values[0] == 3);
  }
}

static void no_create(int *optional, int wanted) {
#pragma acc parallel loop no_create(optional[0:N]) copy(values)
  for (int i = 0; i < N; i++)
    if (wanted)
      values[i] = optional[i];
#pragma acc update self(optional[0:N]) if_present
}

int main(void) {
  zero_and_always();
  int *absent = calloc(N, sizeof *absent);
  no_create(absent, 0);
  assert(!acc_is_present(absent, 1) && acc_is_present(declared, sizeof declared));
  no_create(declared, 1);
  assert(values[0] == 7);
#pragma acc exit data delete(declared) finalize
  assert(acc_is_present(declared, sizeof declared));
  free(absent);
}
