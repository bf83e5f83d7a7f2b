// A reduction of one element leaves the rest of its array to the loop, and to other reductions.
// RUN: %same %s %t --ranks 1,3 -- -Wno-pass-failed
// RUN: acc-cc -c %s -o %t.o 2>&1 | FileCheck %s --implicit-check-not=warning:
// RUN: acc-cc --instrument -O1 %s -o %t.recorder && rm -f %t.db
// RUN: env ACCCLUSTER_DB=%t.db %t.recorder > %t.recorded && %t.serial | diff - %t.recorded
#include <stdio.h>
#include <stdlib.h>

enum { N = 60 };

static void several_of_one_array(double *p) {
  double s[2] = {1, 2};
  int m[3][3] = {{0}, {0, 5, 7}};
#pragma acc parallel loop reduction(+ : s[0], s[1], m[0][0], m[1][1]) reduction(max : m[2][2])
  for (int i = 0; i < N; i++) {
    *s += i;
    s[1] += 2 * i;
    m[0][0] += m[1][2];
    m[1][1]++;
    m[2][2] = i > m[2][2] ? i : m[2][2];
  }
#pragma acc parallel reduction(+ : p[0:1]) reduction(min : p[2:1])
  {
#pragma acc loop
    for (int i = 0; i < N; i++)
      p[0] += i;
#pragma acc loop
    for (int i = 0; i < N; i++)
      if (-i < p[2])
        p[2] = -i;
  }
  printf("%g %g %d %d %d %d\n", s[0], s[1], m[0][0], m[1][1], m[1][2], m[2][2]);
  printf("%g %g %g\n", p[0], p[1], p[2]);
}

static void triangular_solve(long *x, int n) {
  x[0] = 1;
#pragma acc data copy(x[0:n])
  for (int i = 1; i < n; i++) {
#pragma acc parallel loop reduction(+ : x[i])
    for (int j = 0; j < i; j++)
      x[i] += x[j];
  }
  printf("%ld\n", x[n - 1]);
}

static void others_written(void) {
  struct pair {
    float x, y;
  } v[N + 1] = {{0}};
#pragma acc parallel loop reduction(+ : v[N]) copy(v)
  for (int i = 0; i < N; i++) {
    v[i].x = (float)i;
    v[N].x += 1;
    v[N].y += (float)i;
  }
  struct pair *first = v;
#pragma acc parallel loop reduction(+ : first[0]) copy(first[0:N])
  for (int i = 1; i < N; i++)
    first->y += first[i].x;
  printf("%g %g %g %g\n", v[0].y, v[N / 2].x, v[N].x, v[N].y);
}

static void add(int *to, int value) { *to += value; }

static void loops_that_leave_it_alone(int *x) {
#pragma acc parallel copy(x[0:N]) reduction(+ : x[0])
  {
#pragma acc loop
    for (int i = 1; i < N; i++)
      x[i] = i;
#pragma acc loop
    for (int i = 1; i < N; i++)
      add(&x[0], i);
  }
  printf("%d %d\n", x[0], x[N - 1]);
}

static void written_otherwise(int *x, int zero) {
#pragma acc data copy(x[0:N])
  {
#pragma acc parallel loop reduction(+ : x[0])
    // CHECK: :[[@LINE+1]]:5: warning: {{.*}} in order{{.*}} an element of 'x'
    for (int i = 2; i < N; i++)
      x[zero] += x[i];
#pragma acc parallel loop reduction(+ : x[0])
    // CHECK: :[[@LINE+1]]:5: warning: {{.*}} in order{{.*}} an element of 'x'
    for (int i = 2; i < N; i++)
      add(x, x[i]);
#pragma acc parallel loop reduction(+ : x[0], x[1])
    // CHECK: :[[@LINE+1]]:5: warning: {{.*}} in order{{.*}} an element of 'x'
    for (int i = 0; i < N; i++)
      x[(int)(i * (2.0 / N))] += i;
  }
  printf("%d %d\n", x[0], x[1]);
}

int main(void) {
  static double three[3] = {1, 2, 3};
  static long x[12];
  static int counts[N];
  several_of_one_array(three);
  triangular_solve(x, 12);
  others_written();
  loops_that_leave_it_alone(counts);
  written_otherwise(counts, 0);
}
