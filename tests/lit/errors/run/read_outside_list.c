// A list allows only its own offsets, not those between them.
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
  from[40] = 41;

#pragma acc parallel loop copyin(image[0:N{partition}], from[0:N]) copyout(out[0:N]) in_pattern(image[-2,0,2])
  for (int i = 0; i < N; i++)
    // CHECK: read_outside_list.c:[[@LINE+1]]: error: {{.*}}image
    out[i] = image[from[i]];
  printf("survived: %d\n", out[40]);
}
