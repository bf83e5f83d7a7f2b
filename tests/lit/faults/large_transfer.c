// One rank writes an array of over 2 GiB in a loop that cannot be split, and the other reads it all.
// REQUIRES: large
// RUN: acc-cc -O2 %s -o %t
// RUN: env ACCCLUSTER_STATS=%t.json %mpiexec -n 2 %t | FileCheck %s
// RUN: %stats %t.json 'bytes.between_ranks > 2147483648'
// CHECK: 0 wrong on the devices, 0 on the host
#include <stdio.h>
#include <stdlib.h>

static const long n = (1L << 28) + (1L << 24) + 3, multiplier = 1000003;

int main(void) {
  long *a = malloc(n * sizeof *a), on_devices = 0, on_host = 0;
#pragma acc data copyout(a[0 : n])
  {
#pragma acc serial loop
    for (long i = 0; i < n; i++)
      a[i] = i * multiplier;
#pragma acc parallel loop gang reduction(+ : on_devices)
    for (int reader = 0; reader < 2; reader++)
#pragma acc loop seq
      for (long i = 0; i < n; i++)
        on_devices += a[i] != i * multiplier;
  }
  for (long i = 0; i < n; i++)
    on_host += a[i] != i * multiplier;
  printf("%ld wrong on the devices, %ld on the host\n", on_devices, on_host);
  free(a);
}
