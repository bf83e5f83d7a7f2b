// RUN: not acc-cc -fsyntax-only -fno-caret-diagnostics -DCASE=1 %s 2>&1 | FileCheck %s --check-prefix=NONE
// RUN: not acc-cc -fsyntax-only -fno-caret-diagnostics -DCASE=2 %s 2>&1 | FileCheck %s --check-prefix=SIZE
// RUN: not acc-cc -fsyntax-only -fno-caret-diagnostics -DCASE=3 %s 2>&1 | FileCheck %s --check-prefix=NESTED
// RUN: not acc-cc -fsyntax-only -fno-caret-diagnostics -DCASE=4 %s 2>&1 | FileCheck %s --check-prefix=WIDE
// RUN: not acc-cc -fsyntax-only -fno-caret-diagnostics -DCASE=5 %s 2>&1 | FileCheck %s --check-prefix=TWICE
// RUN: not acc-cc -fsyntax-only -fplugin-arg-acccluster-dump %s 2>&1 | FileCheck %s --check-prefix=OPTION
// OPTION: error: acccluster has no option 'dump'; it has dump-opencl
extern double table[];

void f(int n, double *a, double scale) {
#if CASE == 1
// NONE: :[[@LINE+3]]:13: error: 'scale' is in no clause, which default(none) requires
#pragma acc parallel loop default(none) copy(a[0:n]) firstprivate(n)
  for (int i = 0; i < n; i++)
    a[i] *= scale;
#elif CASE == 2
// SIZE: :[[@LINE+1]]:31: error: the size of 'table' is not known here; give a subarray
#pragma acc enter data copyin(table)
#elif CASE == 3
// NESTED: :[[@LINE+3]]:13: error: this directive is for the host
#pragma acc parallel
  {
#pragma acc update self(a[0:n])
  }
#elif CASE == 4
  long double sum = 0;
// WIDE: :[[@LINE+1]]:39: error: a device cannot reduce 'long double'
#pragma acc parallel loop reduction(+:sum)
  for (int i = 0; i < n; i++)
    sum += a[i];
#elif CASE == 5
// TWICE: :[[@LINE+1]]:47: error: 'a' is reduced twice
#pragma acc parallel loop reduction(+:a[0:2], a[2:2])
  for (int i = 0; i < n; i++)
    a[i % 4] += i;
// TWICE: :[[@LINE+1]]:60: error: 'scale' is reduced twice
#pragma acc parallel loop reduction(+:scale) reduction(max:scale)
  for (int i = 0; i < n; i++)
    scale += i;
// TWICE: :[[@LINE+1]]:43: error: 'a' has two private parts
#pragma acc parallel loop private(a[0:2], a[2:2])
  for (int i = 0; i < n; i++)
    a[i % 4] = i;
#endif
}
