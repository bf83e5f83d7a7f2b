// RUN: acc-cc -c -fdiagnostics-parseable-fixits %s -o %t.o 2>&1 | FileCheck %s --implicit-check-not=warning:
void f(int n, int k, double *a, double *b, double (*m)[n], double (*out)[n]) {
// CHECK: :[[@LINE+2]]:39: warning: in_pattern(a[-1:1]) is too narrow: the loop also reads offset 2
// CHECK: fix-it:{{.*}}:{[[@LINE+1]]:39-[[@LINE+1]]:45}:"[-1:2]"
#pragma acc parallel loop in_pattern(a[-1:1])
  for (int i = 1; i < n - 2; i++)
    b[i] = a[i - 1] + a[i + 2];

// CHECK: :[[@LINE+2]]:39: warning: in_pattern(a[-2,2]) is too narrow
// CHECK: fix-it:{{.*}}:"[-2,0,2]"
#pragma acc parallel loop in_pattern(a[-2,2])
  for (int i = 2; i < n - 2; i++)
    b[i] = a[i - 2] + a[i] + a[i + 2];

// CHECK: :[[@LINE+2]]:45: warning: in_pattern(m[-2:2][-1:1]) is too narrow
// CHECK: fix-it:{{.*}}:"[-2:2]"
#pragma acc parallel loop in_pattern(m[-2:2][-1:1]) collapse(2)
  for (int i = 2; i < n - 2; i++)
    for (int j = 2; j < n - 2; j++)
      for (int d = -2; d <= 2; d++)
        out[i][j] += m[i + d][j + d];

// CHECK: :[[@LINE+2]]:39: warning: in_pattern(a[-1:1]) is too narrow
// CHECK: fix-it:{{.*}}:"[-n:n]"
#pragma acc parallel loop in_pattern(a[-1:1]) collapse(2)
  for (int i = 1; i < n - 1; i++)
    for (int j = 1; j < n - 1; j++)
      b[i * n + j] = a[(i - 1) * n + j] + a[(i + 1) * n + j] + a[i * n + j + 1];

// These are wide enough, or may be.
#pragma acc parallel loop in_pattern(a[0:1])
  for (int i = 0; i < n; i++)
    b[i] = a[2 * i] + a[2 * i + 1];
#pragma acc parallel loop in_pattern(a[-3:3])
  for (int i = 3; i < n - 3; i++)
    b[i] = a[i + k] + a[i ? i - 1 : i];
#pragma acc parallel loop in_pattern(a[-n:n]) collapse(2)
  for (int i = 1; i < n - 1; i++)
    for (int j = 0; j < n; j++)
      b[i * n + j] = a[(i - 1) * n + j];
}
