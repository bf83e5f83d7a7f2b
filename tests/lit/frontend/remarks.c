// RUN: acc-cc -c -fno-caret-diagnostics -Rpass=acccluster %s -o %t.o 2>&1 | FileCheck %s
// RUN: acc-cc -c -fno-caret-diagnostics -Rpass-missed=acccluster %s -o %t.o 2>&1 | FileCheck %s --check-prefix=MISSED
// RUN: acc-cc -c -Wall -Wextra %s -o %t.o 2>&1 | count 0
void stencil(int n, double (*in)[n], double (*out)[n], const double *weights) {
// CHECK-DAG: :[[@LINE+6]]:3: remark: loop 'i' runs along axis 1
// CHECK-DAG: :[[@LINE+6]]:5: remark: loop 'j' runs along axis 0, on neighbouring work-items
// CHECK-DAG: :[[@LINE+4]]:3: remark: 'in' is partitioned by 'i': in[0:<length>{partition}][0:n] in_pattern(in[-1,2])
// CHECK-DAG: :[[@LINE+3]]:3: remark: 'out' is partitioned by 'i', with no halo
// CHECK-DAG: :[[@LINE+2]]:3: remark: 'weights' is broadcast
#pragma acc parallel loop collapse(2)
  for (int i = 1; i < n - 2; i++)
    for (int j = 1; j < n; j++)
      out[i][j] = weights[j] * (in[i - 1][j] + in[i + 2][j - 1]);
}

static double above(int n, double m[n][n], int i, int j) { return m[i - 1][j]; }

void through_a_call(int n, double in[n][n], double out[n][n]) {
// CHECK: :[[@LINE+2]]:3: remark: 'in' is partitioned by 'i': in[0:n{partition}][0:n] in_pattern(in[-1])
#pragma acc parallel loop collapse(2)
  for (int i = 1; i < n; i++)
    for (int j = 0; j < n; j++)
      out[i][j] = above(n, in, i, j);
}

void periodic_by_table(int n, const double *a, double *b) {
  static const int step[3] = {0, -1, 1};
// CHECK: :[[@LINE+2]]:3: remark: 'a' is partitioned by 'i', with a halo that wraps round: {{.*}} in_pattern(a[-1:1])
#pragma acc parallel loop
  for (int i = 0; i < n; i++)
    for (int q = 0; q < 3; q++)
      b[i] += a[(i + step[q] + n) % n];
}

void by_columns(int n, double *a) {
// CHECK: :[[@LINE+3]]:3: remark: loop 'j' runs along axis 0
// CHECK: :[[@LINE+3]]:5: remark: loop 'i' runs along axis 1
#pragma acc parallel loop collapse(2)
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++)
      a[i * n + j] = 1;
}

void triangle(int n, double *a) {
// MISSED: :[[@LINE+4]]:5: remark: this loop runs in order in each work-item: its bounds depend on 'i'
#pragma acc parallel loop
  for (int i = 0; i < n; i++)
#pragma acc loop
    for (int j = 0; j < i; j++)
      a[i * n + j] = 0;
}

void indirect(int n, double *a, double *b, const int *index) {
// MISSED: :[[@LINE+2]]:3: remark: 'a' has no halo, and goes whole to every rank{{.*}} in_pattern(a[<low>:<high>])
#pragma acc parallel loop
  for (int i = 0; i < n; i++)
    b[i] = a[index[i] ^ i];
// MISSED: :[[@LINE+2]]:3: remark: each rank writes its own copy of 'b'{{.*}} b[0:<length>{partition}]
#pragma acc parallel loop
  for (int i = 0; i < n; i++)
    b[index[i] ^ i] = a[i];
// MISSED: :[[@LINE+2]]:3: remark: this loop stays on one rank: it writes 'b'
#pragma acc parallel loop
  for (int i = 0; i < n; i++)
    b[index[i] ^ i] += a[i];
// CHECK: :[[@LINE+2]]:3: remark: 'a' is partitioned by the values in 'index', which the runtime reads
#pragma acc parallel loop
  for (int i = 0; i < n; i++)
    b[i] = a[index[i]];
// CHECK: :[[@LINE+2]]:3: remark: 'a' is partitioned by 'i': a[0:<length>{partition}] in_pattern(a[-3:1])
#pragma acc parallel loop in_pattern(a[-3:1])
  for (int i = 0; i < n; i++)
    b[i] = a[index[i]];
}

// No hint would bound this subscript, so none is offered.
void ragged(int n, double **rows, const int *length) {
// MISSED: :[[@LINE+2]]:3: remark: this loop stays on one rank: it writes 'rows' {{.*}} before it runs [
#pragma acc parallel loop
  for (int i = 0; i < n; i++)
    for (int j = 0; j < length[i]; j++)
      rows[i][j] *= 2;
}
