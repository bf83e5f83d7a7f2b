// Accesses that are reported together, or only once, still show their conflicts and stale reads.
// RUN: acc-cc --instrument -O2 -w %s -o %t && env ACCCLUSTER_DB=%t.db %t 40
// RUN: python3 -c "import sqlite3, sys; print(*sqlite3.connect(sys.argv[1]).execute(sys.argv[2]))" %t.db \
// RUN:   "SELECT name, count FROM conflicting_iterations UNION ALL SELECT name, bytes_read FROM stale_reads" \
// RUN:   | FileCheck %s --match-full-lines
// CHECK: ('late', 39) ('stale', 160)
#include <stdlib.h>

int main(int argc, char **argv) {
  int n = (int)strtol(argv[argc - 1], NULL, 10);
  int *late = calloc(n, sizeof *late), *same = calloc(n, sizeof *same);
  int *stale = calloc(n, sizeof *stale);
  float *place = calloc(n, sizeof *place);
#pragma acc data copy(late[0:n], same[0:n], place[0:n]) create(stale[0:n])
#pragma acc parallel loop
  for (int i = 0; i < n; i++) {
    int at = (int)place[i];
    for (int k = 0; k < n; k++) {
      late[at] = k == n - 2;
      same[at] = 0;
    }
    stale[i] += 1;
  }
}
