// RUN: not acc-cc -fsyntax-only -fno-caret-diagnostics %s 2>&1 | FileCheck %s --implicit-check-not=error:
// RUN: not acc-cc -fsyntax-only -fno-caret-diagnostics -DVARYING %s 2>&1 | FileCheck %s --check-prefix=VARYING
// RUN: not acc-cc -fsyntax-only -fno-caret-diagnostics -DVARYING=2 %s 2>&1 | FileCheck %s --check-prefix=NESTED
void f(int n, double *a, double *b) {
#ifndef VARYING
// CHECK: :[[@LINE+1]]:33: error: 'n' is not an array or a pointer
#pragma acc parallel in_pattern(n[0])
  ;
// CHECK: :[[@LINE+1]]:37: error: 'a' has only 1 dimension
#pragma acc parallel in_pattern(a[0][0])
  ;
// CHECK: :[[@LINE+1]]:35: error: this range is empty
#pragma acc parallel in_pattern(a[1:-1])
  ;
// CHECK: :[[@LINE+1]]:35: error: this range is empty
#pragma acc parallel in_pattern(a[(__int128)1 << 100:1])
  ;
#elif VARYING == 2
// NESTED: :[[@LINE+1]]:38: error: expected '[', ',' or ')'
#pragma acc parallel in_pattern((a[0]))
  ;
// NESTED: :[[@LINE+1]]:38: error: expected '[', ',' or ')'
#pragma acc parallel in_pattern({a[0]})
  ;
#else
  int i;
// VARYING: :[[@LINE+1]]:42: error: an offset must be constant over the loop, but 'i' changes in it
#pragma acc parallel loop in_pattern(a[0:i])
  for (i = 0; i < n; i++)
    b[i] = a[i];
#endif
}
