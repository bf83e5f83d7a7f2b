// Constants past the range of a long are left out of the facts.
// RUN: acc-cc -std=gnu23 --instrument %s -o %t && env ACCCLUSTER_DB=%t.db %t | FileCheck %s
// CHECK: 1 4
#include <stdio.h>

enum : unsigned long { ALL = 0xffffffffffffffff };
#define GOLDEN 0x9e3779b97f4a7c15

int main(void) {
  unsigned long a[2];
#pragma acc parallel loop copyout(a)
  for (int i = 0; i < 2; i++)
    a[i] = i ? GOLDEN >> 61 : ALL % 7;
  printf("%lu %lu\n", a[0], a[1]);
}
