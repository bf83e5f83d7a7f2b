// Routines of other files are inlined at link time, so they split like any other code.
// RUN: %same %s %t --ranks 1,3 -- %S/Inputs/routines.c %S/Inputs/blend.c > %t.expected
// STATS-3: kernels[0].iterations == [10, 10, 10]
// STATS-3: bytes.between_ranks <= 200

// RUN: rm -rf %t.d && mkdir %t.d && cd %t.d
// RUN: acc-cc -g -fPIC -c %S/Inputs/routines.c %S/Inputs/blend.c
// RUN: acc-cc -g -c %s -o main.o
// RUN: ar rcs libstatic.a routines.o blend.o
// RUN: acc-cc main.o -L. -lstatic -Wl,--gc-sections -o static && ./static | diff - %t.expected
// RUN: acc-cc -shared routines.o blend.o -o libshared.so && strip libshared.so
// RUN: acc-cc main.o -L. -lshared -Wl,-rpath,%t.d -o shared && ./shared | diff - %t.expected

// RUN: clang-22 main.o libstatic.a -L%build/lib -Wl,-rpath,%build/lib -lacccluster -o plain
// RUN: %exits error ./plain 2>&1 | FileCheck %s --check-prefix=PLAIN
// PLAIN: routines.c:{{[0-9]+}}: error: this kernel calls '{{.*}}', a routine of another file; link the program with acc-cc

// RUN: clang-22 -c %S/Inputs/blend.c -o host_only.o
// RUN: not acc-cc main.o routines.o host_only.o -o broken 2>&1 | FileCheck %s --check-prefix=MISSING
// RUN: not ls broken*
// MISSING: routines.c:{{[0-9:]+}} error: 'blend' has no device code{{.*}} (in 'smooth', called at line
#include "Inputs/routines.h"

#include <math.h>
#include <stdio.h>

#pragma acc routine(fabs) seq

static double own(double x) { return fabs(x) + 1; }

int main(int argc, char **argv) {
  (void)argv;
  int n = 31 + argc;
  double table[3] = {2, 3, 5}, in[n], out[n][1];
  struct gas gas = {table, 3};
  for (int i = 0; i < n; i++)
    in[i] = out[i][0] = i * i % 7;
  offset = 100;
#pragma acc update device(offset)
  set_gain(2);

#pragma acc parallel loop copyin(gas, gas.table[0:3], in) copy(out)
  for (int i = 1; i < n - 1; i++) {
    double mine;
    smooth(&mine, in, i);
    smooth(out[i], in, i);
    out[i][0] += own(mine) + lookup(&gas, i);
  }
  for (int i = 0; i < n; i++)
    printf("%f\n", out[i][0]);
}
