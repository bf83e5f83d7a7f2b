// The array is 8 MiB, so not even a third of it fits.
// RUN: acc-cc -O2 %s -o %t
// RUN: %exits error env ACCCLUSTER_DEVICE_MEMORY=1M %t | FileCheck --implicit-check-not=survived %s
// RUN: %exits error env ACCCLUSTER_DEVICE_MEMORY=1M ACCCLUSTER_SPLIT=always %mpiexec -n 3 %t \
// RUN:   | FileCheck --implicit-check-not=survived %s
#include <stdio.h>

enum { N = 1 << 20 };
static double field[N];

int main(void) {
  // CHECK: no_device_memory.c:[[@LINE+1]]: error: {{.*}}'field
#pragma acc parallel loop copyout(field[0:N])
  for (int i = 0; i < N; i++)
    field[i] = i;
  printf("survived: %f\n", field[N - 1]);
}
