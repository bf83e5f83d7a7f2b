// RUN: %same %s %t --ranks 1,3
// STATS-3: kernels[0].split_launches == 1
#include <stdio.h>
#include <stdlib.h>

enum { N = 12 };

struct field {
  int n;
  double *values, *optional;
};
struct model {
  struct field *fields[2];
};

static double at(struct field field, int i) {
  return field.values[i] + (field.optional ? field.optional[i] : 0);
}

int main(void) {
  double first[N], second[N];
  struct field one = {N, first, NULL}, two = {N, second, NULL}, *q = &one;
  struct model model = {{&one, &two}};
  int *ragged[N];
  for (int i = 0; i < N; i++)
    ragged[i] = calloc(i + 1, sizeof **ragged);

#pragma acc parallel loop copyout(q->values[0:q->n])
  for (int i = 0; i < q->n; i++)
    q->values[i] = i * i;

  int which = 1;
#pragma acc data copyin(model, model.fields[1][0:1], first) copyout(model.fields[1]->values[0:N])
#pragma acc parallel loop
  for (int i = 0; i < N; i++)
    model.fields[which]->values[i] = at(one, N - 1 - i);

#pragma acc enter data copyin(ragged)
  for (int i = 0; i < N; i++) {
#pragma acc enter data copyin(ragged[i][0:i + 1])
  }
#pragma acc parallel loop copyin(second)
  for (int i = 0; i < N; i++)
    for (int j = 0; j <= i; j++)
      ragged[i][j] += (int)second[j] + i;
  for (int i = 0; i < N; i++) {
#pragma acc exit data copyout(ragged[i][0:i + 1])
    printf("%f %d\n", second[i], ragged[i][i / 2]);
    free(ragged[i]);
  }
}
