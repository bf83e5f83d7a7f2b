// Reads of what nobody wrote and iterations that conflict are reported once, with both lines, and
// their harmless look-alikes are not.
// RUN: acc-cc -O1 --instrument %s -o %t && env ACCCLUSTER_DB=%t.db %t
// RUN: acc-advise %t.db %t.db | grep -E 'correctness.c:.*: (error|note)' > %t.out
// RUN: FileCheck %s < %t.out && grep -c ': error:' %t.out | FileCheck %s --check-prefix COUNT
// COUNT: {{^4$}}
//
// Findings change the exit status only when asked to.
// RUN: %exits 1 acc-advise --fail-on error %t.db > /dev/null
// RUN: %exits 1 acc-advise --fail-on note --format sarif %t.db > /dev/null
// RUN: %exits 2 acc-advise --fail-on sometimes %t.db | FileCheck %s --check-prefix LEVELS
// LEVELS: error:{{.*}}warning
#include <stdio.h>
#include <stdlib.h>

enum { N = 100 };

int main(void) {
  // CHECK-DAG: correctness.c:[[#@LINE+1]]:{{[0-9]+}}: note: 'half' is allocated here
  double *half = malloc(N * sizeof *half), *zeros = calloc(N, sizeof *zeros);
  double *out = malloc(N * sizeof *out), grid[4][N] = {{0}}, sum = 0;
  int *next = malloc(N * sizeof *next), bins[4] = {0}, safe[4] = {0};
  for (int i = 0; i < N; i++)
    next[i] = (i + 1) % N;
  for (int i = 0; i < N / 2; i++)
    half[i] = i;

#pragma acc parallel loop copyin(half[0:N], zeros[0:N]) copyout(out[0:N])
  for (int i = 0; i < N - 1; i++)
    // CHECK-DAG: correctness.c:[[#@LINE+1]]:{{[0-9]+}}: error: a kernel reads 49 elements of 'half' that nothing has written; the first is 'half[50]'
    out[i] = half[i] + zeros[i];
  // CHECK-DAG: correctness.c:[[#@LINE+1]]:{{[0-9]+}}: error: the host reads 'out[99]', which nothing has written
  volatile double last = out[N - 1];

#pragma acc parallel loop copy(grid[0:4][0:N]) copyin(next[0:N])
  for (int i = 0; i < N; i++) {
    // CHECK-DAG: correctness.c:[[#@LINE+1]]:{{[0-9]+}}: note: (i = 0) reads it here
    double ahead = grid[2][next[i]];
    // CHECK-DAG: correctness.c:[[#@LINE+1]]:{{[0-9]+}}: error: iterations of this parallel loop conflict: (i = 1) writes 'grid[2][1]', which (i = 0) reads
    grid[2][i] = ahead + 1;
  }

#pragma acc parallel loop copy(bins[0:4], safe[0:4]) copyin(next[0:N]) reduction(+:sum)
  for (int i = 0; i < N; i++) {
    // CHECK-DAG: correctness.c:[[#@LINE+1]]:{{[0-9]+}}: error: iterations of this parallel loop conflict: {{.*}} 'bins[1]'
    bins[next[i] % 4]++;
#pragma acc atomic
    safe[next[i] % 4]++;
    sum += next[i];
  }
  printf("%d %d %g %g\n", bins[0], safe[0], sum, grid[2][0]);
  (void)last;
}
