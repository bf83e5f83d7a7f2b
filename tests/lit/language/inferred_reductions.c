// RUN: %same %s %t --ranks 1,3
// STATS-3: kernels[0].split_launches == 1
// RUN: acc-cc -Rpass=acccluster -fno-caret-diagnostics -c %s -o %t.o 2>&1 | FileCheck %s
// RUN: acc-cc --no-infer-reductions -Wno-pass-failed %s -lm -o %t
// RUN: %t | FileCheck %s --check-prefix=FIRSTPRIVATE
// CHECK-DAG: inferred reduction(+:sum)
// CHECK-DAG: inferred reduction(+:odd)
// CHECK-DAG: inferred reduction(*:product)
// CHECK-DAG: inferred reduction(max:top)
// CHECK-DAG: inferred reduction(min:bottom)
// CHECK-DAG: inferred reduction(max:peak)
// CHECK-DAG: inferred reduction(^:bits)
// CHECK-DAG: inferred reduction(&&:all)
// FIRSTPRIVATE: 1.000000 1.000000 0.000000 0 99 0 0 1
#include <math.h>
#include <stdio.h>

#define MAX(a, b) ((a) > (b) ? (a) : (b))

int main(void) {
  double sum = 1, product = 1, top = 0;
  int odd = 0, bottom = 99, peak = 0, bits = 0, all = 1;
#pragma acc parallel loop
  for (int i = 0; i < 40; i++) {
    int value = i * i % 23 + 3;
    sum = value + sum - 0.5;
    product *= 1 + value / 64.0;
    top = fmax(top, value);
    if (value % 2)
      odd++;
    if (value < bottom)
      bottom = value;
    peak = MAX(peak, value * i);
    bits ^= value;
    all = all && value > 3;
  }
  printf("%f %f %f %d %d %d %d %d\n", sum, product, top, odd, bottom, peak, bits, all);
}
