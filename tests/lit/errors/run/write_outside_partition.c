// Two iterations, on different ranks, write outside their own part: still one message.
// RUN: acc-cc -O2 %s -o %t
// RUN: %exits error %t | FileCheck --implicit-check-not=survived %s
// RUN: %exits error env ACCCLUSTER_SPLIT=always %mpiexec -n 3 %t \
// RUN:   | FileCheck --implicit-check-not=survived %s
#include <stdio.h>

enum { N = 90 };

int main(void) {
  int to[N], image[N];
  for (int i = 0; i < N; i++)
    image[i] = to[i] = i;
  to[40] = 80;
  to[80] = 40;

#pragma acc parallel loop copyin(to[0:N]) copy(image[0:N{partition}])
  for (int i = 0; i < N; i++)
    // CHECK: write_outside_partition.c:[[@LINE+1]]: error: {{.*}}image
    image[to[i]] = -i;
  printf("survived: %d\n", image[40]);
}
