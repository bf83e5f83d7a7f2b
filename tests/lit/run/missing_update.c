// Device memory is separate from the host's, on a CPU device too.
// RUN: acc-cc -O2 %s -o %t
// RUN: %t | FileCheck %s
// RUN: env ACCCLUSTER_SPLIT=always %mpiexec -n 3 %t | FileCheck %s
#include <stdio.h>

enum { N = 30 };

int main(void) {
  int in[N], out[N];
  for (int i = 0; i < N; i++)
    in[i] = 1, out[i] = -1;

#pragma acc data copyin(in[0:N]) copyout(out[0:N])
  {
    // Before the first launch: the clause must have taken the values already.
    for (int i = 0; i < N; i++)
      in[i] = 100;
#pragma acc parallel loop
    for (int i = 0; i < N; i++)
      out[i] = in[i] + 1;
    // CHECK: inside: -1 -1
    printf("inside: %d %d\n", out[0], out[N - 1]);
  }
  // CHECK: after: 2 2, host input 100
  printf("after: %d %d, host input %d\n", out[0], out[N - 1], in[0]);
}
