// A loop that is marked parallel never runs in order without a word.
// RUN: acc-cc -c -fno-caret-diagnostics %s -o %t.o 2>&1 | FileCheck %s --implicit-check-not=warning:
// RUN: acc-cc -c -Werror -Wno-pass-failed %s -o %t.o
void f(int n, double *a, double (*m)[n], double (*c)[n]) {
// CHECK: :[[@LINE+4]]:5: warning: this loop runs in order, in one work-item: a jump leaves it early
#pragma acc parallel
  {
#pragma acc loop
    for (int i = 0; i < n; i++)
      if (a[i]++ < 0)
        break;
  }
// CHECK: :[[@LINE+2]]:3: warning: this loop runs in order, in one work-item: its body changes 'i'
#pragma acc parallel loop
  for (int i = 0; i < n; i++)
    a[i++] = 0;

  int position = 0;
// CHECK: :[[@LINE+2]]:3: warning: 'position' is firstprivate, so each iteration starts from its value
#pragma acc parallel loop
  for (int i = 0; i < n; i++) {
    a[i] = position;
    position = position + 2;
  }

  int kept = 0, where = -1;
  double top = 0, scale = 1;
// CHECK-DAG: :[[@LINE+4]]:3: warning: 'kept' is firstprivate, so each iteration starts
// CHECK-DAG: :[[@LINE+3]]:3: warning: 'where' is firstprivate, so what the loop writes to it is lost
// CHECK-DAG: :[[@LINE+1]]:58: warning: the loop updates 'scale' with '*', not '+'
#pragma acc parallel loop reduction(max:top) reduction(+:scale)
  for (int i = 0; i < n; i++) {
    if (a[i] > 0)
      m[0][kept++] = a[i];
    if (a[i] > top)
      top = a[i], where = i;
    scale *= 2;
  }
  a[where] = top * scale;

// CHECK: :[[@LINE+2]]:3: warning: this loop is marked parallel, but one iteration reads what another writes in 'a'
#pragma acc parallel loop
  for (int i = 1; i < n; i++)
    a[i] = a[i - 1] + 1;
// CHECK: :[[@LINE+4]]:7: warning: this loop is marked parallel, but every iteration updates the same element of 'c'
#pragma acc parallel loop collapse(3)
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++)
        c[i][j] += m[i][k] * m[k][j];

// These are independent.
#pragma acc parallel loop
  for (int i = 1; i < n; i += 2)
    a[i] = a[i - 1];
#pragma acc parallel loop
  for (int i = 0; i < n; i++)
    for (int j = 1; j < n; j++)
      m[i][j] += m[i][j - 1];
}
