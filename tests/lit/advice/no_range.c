// An update that is mostly wasted is reported, even where no subarray names what it should move.
// RUN: %fixed %s %t | FileCheck %s
// record: 32
// verify: 7
// CHECK: note: 'self(a[0 : n * n])' moved 24.6 kB, of which at most 768 bytes was needed [wide-transfer]
// CHECK: --fix leaves this to you: no range was found
// CHECK-NOT: 'self(b
// CHECK: acc-advise: 1 note in 1 run.
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
  int n = (int)strtol(argv[argc - 1], NULL, 10);
  double *a = malloc(sizeof *a * n * n), *b = malloc(sizeof *b * n * n), sum = 0;
#pragma acc data create(a[0 : n * n], b[0 : n * n])
  for (int step = 0; step < 3; step++) {
#pragma acc parallel loop
    for (int i = 0; i < n * n; i++)
      a[i] = b[i] = i + step;
#pragma acc update self(a[0 : n * n], b[0 : n * n])
    for (int i = 0; i < n * n; i++)
      sum += b[i] + (i % (n + 1) ? 0 : a[i]);
  }
  printf("%.0f\n", sum);
  free(a);
  free(b);
}
