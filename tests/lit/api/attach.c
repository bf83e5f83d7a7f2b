// Copies of a structure leave its attached pointers valid on both sides.
// RUN: acc-cc -O2 %s -o %t
// RUN: %t
// RUN: env ACCCLUSTER_SPLIT=always %mpiexec -n 3 %t
#include <assert.h>
#include <openacc.h>
#include <stddef.h>

enum { N = 50 };
static int first[N], second[N];

struct field {
  int step, *values, *unused;
};

static void advance(struct field *field) {
#pragma acc parallel loop present(field[0:1])
  for (int i = 0; i < N; i++) {
    field->values[i] += field->step;
    if (field->step < 0)
      field->unused[i] = 0;
  }
}

int main(void) {
  int elsewhere = 0;
  struct field field = {1, first, &elsewhere};
#pragma acc enter data copyin(field, field.values[0:N], second)
  advance(&field);

  field = (struct field){10, NULL, NULL};
#pragma acc update device(field)
  advance(&field);
#pragma acc update self(field)
  assert(field.values == NULL);

  field.values = second;
  acc_attach((void **)&field.values);
  acc_attach((void **)&field.values);
  advance(&field);
  acc_detach((void **)&field.values);
  field.values = NULL;
#pragma acc update self(field)
  assert(field.values == NULL);

  field.values = first;
#pragma acc exit data detach(field.values) finalize
  advance(&field);
#pragma acc exit data copyout(field, first, second)
  assert(field.values == first && first[N - 1] == 21 && second[0] == 10);
}
