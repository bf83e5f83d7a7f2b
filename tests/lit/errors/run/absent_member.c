// A kernel uses a member between or beyond those that are present.
// RUN: acc-cc -O2 %s -o %t
// RUN: %exits error %t | FileCheck --check-prefix BETWEEN %s
// RUN: %exits error %t beyond | FileCheck --check-prefix BEYOND %s
#include <stdio.h>

static struct {
  double u[16], between, v[16], beyond;
} g;

int main(int argc, char **argv) {
  (void)argv;
#pragma acc data copyin(g.u) copyout(g.v)
  if (argc == 1) {
    // BETWEEN: absent_member.c:[[@LINE+2]]: error: 'g' is only partly on the device
    // BETWEEN: note: {{.*}} name each member that this loop uses
#pragma acc parallel loop
    for (int i = 0; i < 16; i++)
      g.v[i] = g.u[i] * g.between;
  } else {
    // BEYOND: absent_member.c:[[@LINE+1]]: error: 'g' is only partly on the device
#pragma acc parallel loop
    for (int i = 0; i < 16; i++)
      g.v[i] = g.u[i] > 0 ? g.beyond : 1;
  }
  printf("%g\n", g.v[0]);
}
