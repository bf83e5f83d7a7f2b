// One argument may reach members or sections that have a clause each.
// RUN: %same %s %t --ranks 1,3
#include <stdio.h>
#include <stdlib.h>

enum { N = 48 };

struct fields {
  double unused[5];
  double u[N];
  char flag;
  float scale;
  double v[N];
  int order[N];
  double w[N];
};

static struct fields global;

static void fill(struct fields *f) {
  f->scale = 3;
  for (int i = 0; i < N; i++) {
    f->u[i] = i;
    f->v[i] = f->w[i] = -1;
    f->order[i] = i * 5 % N;
  }
}

static void print(const double *values, int count) {
  for (int i = 0; i < count; i++)
    printf("%g ", values[i]);
  puts("");
}

static void members_of_a_variable(void) {
  fill(&global);
#pragma acc parallel loop copyin(global.u[0:N]) copyout(global.v[0:N])
  for (int i = 0; i < N; i++)
    global.v[i] = global.u[N - 1 - i] * 2;
  print(global.v, N);
}

// No access here is sure to happen, or has a known place.
static void members_through_a_pointer(struct fields *f) {
  fill(f);
#pragma acc parallel loop copyin(f->u, f->order) copy(f->w)
  for (int i = 0; i < N; i++)
    if (f->order[i] % 3)
      f->w[f->order[i]] = f->u[f->order[N - 1 - i]];
  print(f->w, N);
}

// A later member lies in the gap between two that are joined already.
static void members_that_come_and_go(struct fields *f) {
  fill(f);
#pragma acc data copy(f->u, f->v)
  for (int step = 0; step < 3; step++) {
#pragma acc parallel loop
    for (int i = 1; i < N - 1; i++)
      f->v[i] = f->u[i - 1] + f->u[i + 1];
    f->scale += 1;
#pragma acc parallel loop copyin(f->scale)
    for (int i = 1; i < N - 1; i++)
      f->u[i] = f->v[i] * f->scale;
  }
  print(f->u, N);
}

// The first loop's result must survive the move that the second causes.
static void written_before_the_join(struct fields *f) {
  fill(f);
  double sum = 0;
#pragma acc kernels copyin(f->u) copyout(f->v) copy(sum)
  {
    for (int i = 0; i < N; i++)
      f->v[i] = i + 7;
    for (int i = 0; i < N; i++)
      sum += f->v[i] * f->u[i];
  }
  print(f->v, N);
  print(&sum, 1);
}

static void sections(double *a, const int *order) {
  for (int i = 0; i < 4 * N; i++)
    a[i] = i;
#pragma acc parallel loop copyin(a[0:N]) copyout(a[3 * N:N])
  for (int i = 0; i < N; i++)
    a[3 * N + i] = a[i] + 1;
#pragma acc enter data copyin(a[N:N])
#pragma acc enter data copyin(a[3 * N:N])
#pragma acc parallel loop copyin(order[0:N])
  for (int i = 0; i < N; i++)
    a[N + order[i]] += a[3 * N + order[N - 1 - i]];
#pragma acc exit data copyout(a[N:N]) delete (a[3 * N:N])
  print(a, 4 * N);
}

static void gather(const double *from, double *to, const int *order) {
#pragma acc parallel loop copyin(order[0:N]) copyout(to[0:N])
  for (int i = 0; i < N; i++)
    to[i] = from[4 * order[i]];
}

// Neither a name nor a sure access leads to the second part.
static void parts_without_a_name(double *a, struct fields *many, const int *order) {
  double (*rows)[N] = (void *)a;
#pragma acc parallel loop copyin(rows[2][0:N], order[0:N]) copyout(rows[0][0:N])
  for (int i = 0; i < N; i++)
    rows[0][i] = rows[2][order[i]];
#pragma acc parallel loop copyin(rows[0][0:N]) copy(rows[3][0:N])
  for (int i = 0; i < N; i++)
    if (rows[0][i] > 2 * N + 9)
      rows[3][i] = -rows[0][i];
  print(a, 4 * N);

  fill(&many[1]);
  struct {
    struct fields *inner;
  } outer = {&many[1]};
#pragma acc parallel loop copyin(many[1].u, order[0:N]) copy(many[1].v)
  for (int i = 0; i < N; i++)
    many[1].v[order[i]] = many[1].u[i];
#pragma acc parallel loop copyin(outer, outer.inner->v) copy(outer.inner->w)
  for (int i = 0; i < N; i++)
    if (outer.inner->v[i] > 9)
      outer.inner->w[i] = outer.inner->v[i];
  print(many[1].w, N);

  for (int chunk = 0; chunk < 4; chunk++) {
#pragma acc enter data copyin(a[chunk * N:N])
  }
  gather(a, many->u, order);
  print(many->u, N);
}

// An access that never happens would start in rows, which cannot be joined with anything.
static void rows_that_only_look_like_parts(void) {
  static struct {
    int table[N], rows[2][N + 1];
  } all;
  int *table = all.table, *rows[] = {all.rows[1], all.rows[0]};
#pragma acc parallel loop copyin(table[0:N]) copy(rows[0:2][0:N])
  for (int i = 0; i < N; i++)
    rows[i % 2][i] = table[i] ? table[N + i] : i;
  printf("%d %d\n", rows[0][2], rows[1][N - 1]);
}

static void flexible_member(void) {
  struct {
    int count;
    double values[];
  } *list = calloc(1, sizeof *list + N * sizeof(double));
  list->count = N - 5;
#pragma acc parallel loop copyin(list->count) copy(list->values[0:N])
  for (int i = 0; i < N; i++)
    if (i % 2 && i < list->count)
      list->values[i] = i;
  print(list->values, N);
  free(list);
}

int main(void) {
  flexible_member();
  rows_that_only_look_like_parts();
  static double array[4 * N];
  struct fields *f = calloc(2, sizeof *f);
  members_of_a_variable();
  members_through_a_pointer(f);
  members_that_come_and_go(f);
  written_before_the_join(f);
  sections(array, f->order);
  parts_without_a_name(array, f, f->order);
  free(f);
}
