// Pointers that are ragged, permuted, repeated, replaced or never attached all lead to their data.
// RUN: %same %s %t
#include <stdio.h>
#include <stdlib.h>

enum { N = 20 };

struct list {
  int length;
  double total, *values;
};

static double *new_values(int length) {
  double *values = malloc(length * sizeof *values);
  for (int j = 0; j < length; j++)
    values[j] = length + j;
  return values;
}

static void scale(struct list *lists) {
#pragma acc parallel loop present(lists[0:N])
  for (int i = 0; i < N; i++)
    for (int j = 0; j < lists[i].length; j++)
      lists[i].total += lists[i].values[j] *= 2;
}

static void ragged(void) {
  struct list lists[N];
  for (int i = 0; i < N; i++)
    lists[i] = (struct list){i * i % 37, 0, new_values(i * i % 37)};
#pragma acc enter data copyin(lists)
  for (int i = 0; i < N; i++) {
#pragma acc enter data copyin(lists[i].values[0:lists[i].length])
  }
  scale(lists);
#pragma acc exit data delete(lists[3].values[0:lists[3].length])
  lists[3].values = new_values(lists[3].length);
#pragma acc enter data copyin(lists[3].values[0:lists[3].length])
  scale(lists);
  for (int i = 0; i < N; i++) {
#pragma acc exit data copyout(lists[i].values[0:lists[i].length])
  }
#pragma acc exit data copyout(lists)
  for (int i = 1; i < N; i++)
    printf("%.1f %.1f\n", lists[i].total, lists[i].values[0]);
}

static void unattached(void) {
  double *pool = new_values(4 * N), *views[N], sums[N];
  for (int i = 0; i < N; i++)
    views[i] = pool + i * i % (3 * N);
#pragma acc parallel loop copyin(pool[0:4 * N], views) copyout(sums)
  for (int i = 0; i < N; i++)
    sums[i] = views[i][0] + views[i][i];
  for (int i = 0; i < N; i++)
    printf("%.1f\n", sums[i]);
}

static void pivoted(void) {
  double *rows[N];
  for (int i = 0; i < N; i++)
    rows[i] = new_values(N + i);
#pragma acc data copy(rows[0:N][0:N])
  for (int k = 0; k < 4; k++) {
    double *swapped = rows[k];
    rows[k] = rows[N - 1 - k];
    rows[N - 1 - k] = swapped;
#pragma acc parallel loop present(rows[0:N][0:N])
    for (int i = k + 1; i < N; i++)
      for (int j = 0; j < N; j++)
        rows[i][j] -= i * rows[k][j];
  }
  for (int i = 0; i < N; i++)
    printf("%.1f\n", rows[i][i]);
}

int main(void) {
  ragged();
  unattached();
  pivoted();
}
