// The read is in the middle of the last rank's share, where only a check can notice it.
// RUN: acc-cc -O2 %s -o %t
// RUN: %exits error %t | FileCheck --implicit-check-not=survived %s
// RUN: %exits error env ACCCLUSTER_SPLIT=always %mpiexec -n 3 %t \
// RUN:   | FileCheck --implicit-check-not=survived %s
#include <stdio.h>

enum { N = 90 };

int main(void) {
  int image[N], from[N], out[N];
  for (int i = 0; i < N; i++)
    image[i] = from[i] = i;
  from[75] = 77;

#pragma acc parallel loop copyin(image[0:N{partition}], from[0:N]) copyout(out[0:N]) in_pattern(image[-1:1])
  for (int i = 0; i < N; i++)
    // CHECK: read_outside_hint.c:[[@LINE+1]]: error: {{.*}}image
    out[i] = image[from[i]];
  printf("survived: %d\n", out[75]);
}
