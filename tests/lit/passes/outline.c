// RUN: %stage outline %s -S | FileCheck %s
#include <math.h>

static double gain = 2;
static const int steps[] = {1, 4, 9};
static double scaled(double x) { return gain * sqrt(x); }

// The host keeps the loop and loses the markers.
// CHECK-LABEL: define {{.*}} @apply(
// CHECK-NOT: @__acc_
// CHECK: call {{.*}} @scaled(

// The kernel has the call inlined, the global as an array and the table as a constant.
// CHECK-LABEL: define void @apply.kernel(i32 %i, {{.*}}ptr %gain)
// CHECK-NOT: alloca
// CHECK-DAG: load double, ptr %gain
// CHECK-DAG: @acc.builtin.sqrt.double(
// CHECK-DAG: ptr @steps
void apply(int n, double *a) {
  gain = 3;
#pragma acc parallel loop
  for (int i = 0; i < n; i++)
    a[i] = scaled(a[i]) + steps[i % 3];
}
