// Hints that are missing, too narrow and too wide. --fix puts them right for an input that was not
// recorded, and the traffic is then what was predicted.
// RUN: rm -rf %t && mkdir %t && cd %t && cp %s hints.c
// RUN: acc-cc -O1 --instrument hints.c -o recorder 2> /dev/null
// RUN: env ACCCLUSTER_DB=small.db ./recorder 30 && env ACCCLUSTER_DB=large.db ./recorder 41
// RUN: acc-advise --ranks 3 small.db large.db > report
// RUN: FileCheck %s --match-full-lines < report
// RUN: acc-advise --ranks 3 --format json large.db > large.json
// RUN: acc-advise --ranks 3 --fix small.db large.db
// RUN: grep '^#pragma' hints.c | FileCheck %s --check-prefix FIXED --match-full-lines
// RUN: acc-cc -O1 -Werror hints.c -o fixed && clang -w hints.c -o serial
// RUN: env ACCCLUSTER_SPLIT=always ACCCLUSTER_STATS=stats.json %mpiexec -n 3 ./fixed 41
// RUN: python3 %S/Inputs/forecast.py large.json bytes_after stats.json
// RUN: ./fixed 53 > fixed.out && ./serial 53 | diff - fixed.out
#include <stdio.h>
#include <stdlib.h>

// The runtime cannot bound what this gives, as it could an index array's own values.
static inline int jitter(int code) { return (code ^ 5) % 3; }

int main(int argc, char **argv) {
  int side = (int)strtol(argv[argc - 1], NULL, 10), n = side * side;
  long *u = malloc(n * sizeof *u), *v = malloc(n * sizeof *v), *w = malloc(n * sizeof *w);
  long *x = malloc(n * sizeof *x), *y = malloc(n * sizeof *y), sum = 0;
  int *code = malloc(n * sizeof *code);
  for (int i = 0; i < n; i++)
    u[i] = v[i] = w[i] = x[i] = y[i] = code[i] = i % 101;
#pragma acc data copy(u[0:n], v[0:n], w[0:n], x[0:n], y[0:n]) copyin(code[0:n])
  for (int step = 0; step < 5; step++) {
    // CHECK-DAG: hints.c:[[#@LINE+3]]:{{[0-9]+}}: error: in_pattern(v[0:1]) is too narrow; write [0:2] [narrow-hint]
    // CHECK-DAG: hints.c:[[#@LINE+2]]:{{[0-9]+}}: warning: in_pattern(w[-90:90]) is too wide: the loop reads only [-2:0] [wide-hint]
    // CHECK-DAG: hints.c:[[#@LINE+1]]:{{[0-9]+}}: warning: each iteration reads 'u' only near its own part; say so with in_pattern(u[-side:side]) [missing-hint]
#pragma acc parallel loop in_pattern(v[0:1], w[-90:90]) // stays
    for (int i = side; i < n - side; i++) {
      int near = i + (jitter(code[i]) - 1) * side;
      // CHECK-DAG: hints.c:[[#@LINE+1]]: note: this reads offset 2, which ends an ordinary run with an error
      y[i] = u[near] + v[i + jitter(code[i])] + w[i - jitter(code[i])];
      // CHECK-DAG: {{.*}}= --fix leaves this to you: the subscript on line [[#@LINE+1]] ran in no recording
      y[i] += side < 10 ? x[(code[i] ^ 9) % n] : x[i + jitter(code[i])] * (side > 20);
    }
    // CHECK-DAG: hints.c:[[#@LINE+2]]:{{[0-9]+}}: error: in_pattern(y[0]) is too narrow; write [-1:0] [narrow-hint]
    // CHECK-DAG: hints.c:[[#@LINE+1]]:{{[0-9]+}}: note: in_pattern(code[-1:1]) is too wide: the loop reads only [0:0], {{.*}}
#pragma acc parallel loop in_pattern(y[0]) in_pattern(code[-1:1])
    for (int i = 1; i < n; i++)
      u[i] = v[i] = w[i] = x[i] = (y[i - 1] + y[i] + code[i]) % 1000;
  }
  for (int i = 0; i < n; i++)
    sum += (u[i] + v[i] + w[i] + x[i] + y[i]) * (i % 7);
  printf("%ld\n", sum);
}
// FIXED: #pragma acc parallel loop in_pattern(v[0:2], w[-2:0]) in_pattern(u[-side:side]) // stays
// FIXED: #pragma acc parallel loop in_pattern(y[-1:0]) in_pattern(code[0:0])
