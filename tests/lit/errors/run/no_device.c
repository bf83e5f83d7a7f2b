// The OpenCL loader finds no driver in an empty directory.
// RUN: mkdir -p %t.drivers
// RUN: acc-cc -O2 %s -o %t
// RUN: %exits error env -u OCL_ICD_FILENAMES OCL_ICD_VENDORS=%t.drivers %t | FileCheck --implicit-check-not=survived %s
// RUN: %exits error env -u OCL_ICD_FILENAMES OCL_ICD_VENDORS=%t.drivers ACCCLUSTER_SPLIT=always %mpiexec -n 3 %t \
// RUN:   | FileCheck --implicit-check-not=survived %s
#include <stdio.h>

int main(void) {
  int field[64];
  // CHECK: no_device.c:[[@LINE+1]]: error: {{.*}}OpenCL device
#pragma acc parallel loop copyout(field[0:64])
  for (int i = 0; i < 64; i++)
    field[i] = i;
  printf("survived: %d\n", field[63]);
}
