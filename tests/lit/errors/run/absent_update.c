// An update comes after its data region has ended.
// RUN: acc-cc -O2 %s -o %t
// RUN: %exits error %t | FileCheck --implicit-check-not=survived %s
// RUN: %exits error env ACCCLUSTER_SPLIT=always %mpiexec -n 3 %t \
// RUN:   | FileCheck --implicit-check-not=survived %s
#include <stdio.h>

int main(void) {
  int field[64] = {0};
#pragma acc data copyin(field[0:64])
  field[0] = 1;
  // CHECK: absent_update.c:[[@LINE+1]]: error: {{.*}}'field
#pragma acc update self(field[0:64])
  printf("survived: %d\n", field[0]);
}
