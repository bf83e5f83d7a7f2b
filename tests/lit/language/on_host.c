// A region runs on the host only when the program asks, and then uses the host's data.
// RUN: acc-cc %s -o %t
// RUN: env ACCCLUSTER_STATS=%t.json %t | FileCheck %s
// RUN: %stats %t.json 'kernels[0].on == "host"' 'kernels[1].on == "host"' 'kernels[2].on == "device"'
// CHECK: host 12 sum 5 scale 2
// CHECK-NEXT: device 3
#include <stdio.h>

static int twice(int x) { return 2 * x; }
static int on_device(int x) { return 3 * x; }
#pragma acc routine(twice) seq bind(on_device)

int main(int argc, char **argv) {
  (void)argv;
  int a[1] = {1}, sum = 0, scale = 2;
#pragma acc data copy(a)
  {
#pragma acc parallel loop if(argc > 5) reduction(+:sum)
    for (int i = 0; i < 1; i++) {
      scale = 5;
      sum += scale;
      a[i] += scale;
    }
#pragma acc serial self
    a[0] = twice(a[0]);
    printf("host %d sum %d scale %d\n", a[0], sum, scale);
#pragma acc serial self(argc > 5)
    a[0] = twice(a[0]);
  }
  printf("device %d\n", a[0]);
}
