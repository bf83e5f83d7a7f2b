// A present clause names data that nothing put on the device.
// RUN: acc-cc -O2 %s -o %t
// RUN: %exits error %t | FileCheck --implicit-check-not=survived %s
// RUN: %exits error env ACCCLUSTER_SPLIT=always %mpiexec -n 3 %t \
// RUN:   | FileCheck --implicit-check-not=survived %s
#include <stdio.h>

int main(void) {
  int field[64] = {0};
  // CHECK: absent.c:[[@LINE+1]]: error: {{.*}}'field
#pragma acc parallel loop present(field[0:64])
  for (int i = 0; i < 64; i++)
    field[i] = i;
  printf("survived: %d\n", field[63]);
}
