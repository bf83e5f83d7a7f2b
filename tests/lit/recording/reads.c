// Needs, stale reads and reads of what nobody wrote, each with its lines and its very bytes.
// RUN: acc-cc --instrument -O2 %s -o %t && rm -f %t.db && env ACCCLUSTER_DB=%t.db %t
// RUN: %query %t.db "SELECT name, writer_side, w.line, reader_side, r.line, stale, start, \
// RUN:   boxes.bytes, count1, stride1 FROM flows JOIN (SELECT id AS array, name FROM arrays) \
// RUN:   USING (array) JOIN boxes ON set_id = elements \
// RUN:   LEFT JOIN (SELECT id, line FROM sites) w ON w.id = writer \
// RUN:   JOIN (SELECT id, line FROM sites) r ON r.id = reader" | FileCheck --match-full-lines %s
#include <stdlib.h>

enum { N = 10 };
static volatile double sink;

static void needs_a_column(void) {
  static double a[N][N];
#pragma acc parallel loop collapse(2) copy(a)
  for (int i = 0; i < N; i++)
    for (int j = 0; j < N; j++)
      a[i][j] = i + j;
  for (int i = 0; i < N; i++)
    sink = a[i][2];
  // CHECK: a device [[#@LINE-3]] host [[#@LINE-1]] 0 16 8 10 80
}

static void misses_both_updates(void) {
  char b[N] = {0};
#pragma acc data copyin(b)
  {
    b[3] = 1;
#pragma acc serial
    b[4] = b[3];
    sink = b[4];
    // CHECK-NEXT: b device [[#@LINE-2]] host [[#@LINE-1]] 1 4 1 1 0
    // CHECK-NEXT: b host [[#@LINE-5]] device [[#@LINE-3]] 1 3 1 1 0
  }
}

static void overwrites_a_newer_value(void) {
  int c[N] = {0};
#pragma acc data copy(c)
  c[1] = 7;
  sink = c[1];
  // CHECK-NEXT: c host [[#@LINE-2]] host [[#@LINE-1]] 1 4 4 1 0
}

static void reads_past_what_was_written(void) {
  float *d = malloc(N * sizeof *d), sum = 0;
  for (int i = 0; i < N - 3; i++)
    d[i] = 1;
#pragma acc parallel loop copyin(d[0 : N]) reduction(+ : sum)
  for (int i = 0; i < N; i++)
    sum += d[i];
  // CHECK-NEXT: d None None device [[#@LINE-1]] 0 28 12 1 0
  // CHECK-NEXT: d host [[#@LINE-5]] device [[#@LINE-2]] 0 0 28 1 0
  free(d);
}

static void reduces_on_the_device(void) {
  long e = 1;
#pragma acc data copy(e)
#pragma acc parallel loop reduction(+ : e)
  for (int i = 0; i < N; i++)
    e += i;
  sink = (double)e;
  // CHECK-NEXT: e device [[#@LINE-4]] host [[#@LINE-1]] 0 0 8 1 0
  // CHECK-NEXT: e host [[#@LINE-7]] device [[#@LINE-5]] 0 0 8 1 0
  // CHECK-NOT: {{.+}}
}

int main(void) {
  needs_a_column();
  misses_both_updates();
  overwrites_a_newer_value();
  reads_past_what_was_written();
  reduces_on_the_device();
}
