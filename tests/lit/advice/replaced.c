// A store of a whole structure changes its members, here between the update and the read.
// RUN: %fixed %s %t | FileCheck %s
// record: 40 6 | 56 8
// verify: 301 7 | 9 1 | 77 60
// CHECK: int main
// CHECK: #pragma acc update self(a[0:{{n|later.length}}])
#include <stdio.h>
#include <stdlib.h>

struct span {
  int length;
};

static void replace(struct span *span, const struct span *other) { *span = *other; }

int main(int argc, char **argv) {
  int n = (int)strtol(argv[argc - 2], NULL, 10), steps = (int)strtol(argv[argc - 1], NULL, 10);
  long *a = calloc(n, sizeof *a), sum = 0;
  struct span span, later;
  span.length = 9, later.length = steps;
#pragma acc data create(a[0:n])
  {
#pragma acc parallel loop
    for (int i = 0; i < n; i++)
      a[i] = i + 1;
    sum += span.length;
#pragma acc update self(a[0:n])
    replace(&span, &later);
    for (int i = 0; i < span.length; i++)
      sum += a[i];
  }
  printf("%ld\n", sum);
}
