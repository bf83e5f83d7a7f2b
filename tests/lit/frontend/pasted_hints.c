// The remarks give hints that can be pasted: with them the program has no warning, and its result.
// RUN: acc-cc -c -fno-caret-diagnostics -Rpass=acccluster %s -o %t.o 2> %t.remarks
// RUN: FileCheck %s < %t.remarks
// RUN: %paste_hints %s < %t.remarks > %t.c
// RUN: FileCheck %s --check-prefix=PASTED < %t.c
// RUN: %same %t.c %t --ranks 3 --no-oclgrind -- -Wall -Werror=pass-failed
// PASTED: {{^}}#pragma acc parallel loop copyin(a[0:n{partition}]) copyout(b[1:n - 3{partition}]) in_pattern(a[-1:2])
// PASTED: {{^}}#pragma acc parallel loop copyin(a[0:n{broadcast}])
// PASTED: {{^}}#pragma acc parallel loop copyin(m[0:n][0:n{partition}]) {{.*}} in_pattern(m[-1:0])
#include <stdio.h>

enum { N = 40 };
static double input[N * N], output[N * N];

struct vector {
  int length;
  double *data;
};

static void report(void) {
  double sum = 0;
  for (int i = 0; i < N * N; i++)
    sum += output[i] * (i % 13 + 1);
  printf("%.1f\n", sum);
}

static void run(int n, int r, double *a, double *b, double **rows, struct vector *v) {
  double (*m)[n] = (void *)a, (*out)[n] = (void *)b;

// CHECK-DAG: :[[@LINE+3]]:3: remark: 'a' is partitioned by 'i': a[0:n{partition}] in_pattern(a[-1:2])
// CHECK-DAG: :[[@LINE+2]]:3: remark: 'b' is partitioned by 'i', with no halo: b[1:n - 3{partition}]
#pragma acc parallel loop copyin(a[0:n]) copyout(b[1:n - 3])
  for (int i = 1; i < n - 2; i++)
    b[i] = a[i - 1] + a[i] + a[i + 1] + a[i + 2];
  report();

// CHECK-DAG: :[[@LINE+2]]:3: remark: {{.*}} in_pattern(a[-2,0,2])
#pragma acc parallel loop copyin(a[0:n]) copy(b[0:n])
  for (int i = 2; i < n - 2; i++)
    b[i] = a[i - 2] + a[i] + a[i + 2];
  report();

// CHECK-DAG: :[[@LINE+2]]:3: remark: {{.*}} a[0:n * n{partition}] in_pattern(a[-n,-1,1,n])
#pragma acc parallel loop collapse(2) copyin(a[0:n * n]) copy(b[0:n * n])
  for (int i = 1; i < n - 1; i++)
    for (int j = 1; j < n - 1; j++)
      b[i * n + j] = a[(i - 1) * n + j] + a[i * n + j - 1] + a[i * n + j + 1] + a[(i + 1) * n + j];
  report();

// CHECK-DAG: :[[@LINE+2]]:3: remark: {{.*}} in_pattern(a[-r:r])
#pragma acc parallel loop copyin(a[0:n]) copy(b[0:n])
  for (int i = r; i < n - r; i++)
    for (int k = -r; k <= r; k++)
      b[i] += a[i + k];
  report();

// CHECK-DAG: :[[@LINE+2]]:3: remark: 'a' is partitioned by 'i', with a halo that wraps round: a[0:n{partition}] in_pattern(a[-1:1])
#pragma acc parallel loop copyin(a[0:n]) copy(b[0:n])
  for (int i = 0; i < n; i++)
    b[i] = a[(i + n - 1) % n] + a[i] + a[(i + 1) % n];
  report();

// CHECK-DAG: :[[@LINE+2]]:3: remark: 'a' is partitioned by 'i': a[0:n{partition}] in_pattern(a[-1:1])
#pragma acc parallel loop copyin(a[0:n]) copy(b[0:n])
  for (int i = 0; i < n; i++)
    b[i] = a[i > 0 ? i - 1 : 0] + a[i] + a[i < n - 1 ? i + 1 : i];
  report();

// CHECK-DAG: :[[@LINE+2]]:3: remark: {{.*}} a[0:2 * n{partition}] in_pattern(a[-1:1])
#pragma acc parallel loop copyin(a[0:2 * n]) copy(b[0:n])
  for (int i = 1; i < n; i++)
    b[i] = a[2 * i - 1] + a[2 * i] + a[2 * i + 1];
  report();

// CHECK-DAG: :[[@LINE+2]]:3: remark: {{.*}} a[0:n{partition}] in_pattern(a[0:1])
#pragma acc parallel loop copyin(a[0:n]) copy(b[0:n])
  for (int i = 0; i < n; i++)
    b[i] = a[i / 2] + a[i / 2 + 1];
  report();

// CHECK-DAG: :[[@LINE+2]]:3: remark: {{.*}} a[0:n * n{partition}] in_pattern(a[-n,0])
#pragma acc parallel loop copyin(a[0:n * n]) copy(b[0:n * n])
  for (int t = n; t < n * n; t++)
    b[t] = a[(t / n - 1) * n + t % n] + a[t];
  report();

// CHECK-DAG: :[[@LINE+2]]:3: remark: 'a' is partitioned by 'i', with a halo that each launch works out: a[0:n{partition}] [
#pragma acc parallel loop copyin(a[0:n]) copy(b[0:n])
  for (int i = 0; i < n; i++)
    b[i] = a[i] + a[n - 1 - i];
  report();

// CHECK-DAG: :[[@LINE+2]]:3: remark: 'a' is broadcast, as every iteration of 'i' reads the same part: a[0:n{broadcast}]
#pragma acc parallel loop copyin(a[0:n]) copy(b[0:n])
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      b[i] += a[i] * a[j];
  report();

// CHECK-DAG: :[[@LINE+2]]:3: remark: {{.*}} m[0:n][0:n{partition}] in_pattern(m[-1:0])
#pragma acc parallel loop copyin(m[0:n][0:n]) copy(out[0:n][0:n])
  for (int j = 1; j < n; j++)
    for (int i = 2; i < n; i++)
      out[i][j] = m[i - 2][j] + m[i][j - 1];
  report();

// CHECK-DAG: :[[@LINE+2]]:3: remark: 'a' is partitioned by 'j', in strided pieces that {partition} cannot describe: in_pattern(a[-1:0])
#pragma acc parallel loop copyin(a[0:n * n]) copy(b[0:n * n])
  for (int j = 1; j < n; j++)
    for (int i = 0; i < n; i++)
      b[i * n + j] = a[i * n + j - 1] + a[i * n + j];
  report();

// CHECK-DAG: :[[@LINE+2]]:3: remark: {{.*}} rows[0:n{partition}][0:n] in_pattern(rows[-1:0])
#pragma acc parallel loop copyin(rows[0:n][0:n]) copy(b[0:n])
  for (int i = 1; i < n; i++)
    b[i] = rows[i - 1][3] + rows[i][i];
  report();

// CHECK-DAG: :[[@LINE+2]]:3: remark: {{.*}} v->data[0:n{partition}] in_pattern(v->data[-1])
#pragma acc parallel loop copyin(v[0:1], v->data[0:n]) copy(b[0:n])
  for (int i = 1; i < n; i++)
    b[i] = v->data[i - 1];
  report();
}

int main(void) {
  double *rows[N];
  for (int i = 0; i < N * N; i++)
    input[i] = i * 7 % 31;
  for (int i = 0; i < N; i++)
    rows[i] = &input[(size_t)i * N];
  run(N, 3, input, output, rows, &(struct vector){N, input});
}
