// The message points at both clauses.
// RUN: acc-cc -O2 %s -o %t
// RUN: %exits error %t | FileCheck --implicit-check-not=survived %s
// RUN: %exits error env ACCCLUSTER_SPLIT=always %mpiexec -n 3 %t \
// RUN:   | FileCheck --implicit-check-not=survived %s
#include <stdio.h>

int main(void) {
  int field[64] = {0};
  // CHECK: partly_present.c:[[@LINE+4]]: error: 'field[0:64]' is only partly on the device
  // CHECK: partly_present.c:[[@LINE+1]]: note: 'field[0:32]'
#pragma acc data copyin(field[0:32])
  {
#pragma acc parallel loop copy(field[0:64])
    for (int i = 0; i < 64; i++)
      field[i] = i;
  }
  printf("survived: %d\n", field[63]);
}
