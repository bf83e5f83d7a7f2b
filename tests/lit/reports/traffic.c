// The traffic between ranks that acc-advise predicts is what the runtime then measures: with halos,
// swapped pointers, a change from rows to columns, updates, an index array and a shrinking loop.
// RUN: acc-cc -O1 --instrument %s -o %t.recorder && env ACCCLUSTER_DB=%t.db %t.recorder 12
// RUN: acc-cc -O1 %s -o %t
// DEFINE: %{ranks} =
// DEFINE: %{compare} = acc-advise --ranks %{ranks} --format json %t.db > %t.report && \
// DEFINE:   env ACCCLUSTER_SPLIT=always ACCCLUSTER_STATS=%t.json %mpiexec -n %{ranks} %t 12 && \
// DEFINE:   python3 %S/Inputs/forecast.py %t.report bytes %t.json
// REDEFINE: %{ranks} = 2
// RUN: %{compare}
// REDEFINE: %{ranks} = 5
// RUN: %{compare}
// RUN: acc-advise --ranks 5 --fail-on error %t.db | FileCheck %s
//
// RUN: cp %t.db %t.damaged.db && python3 -c 'import sqlite3, sys; \
// RUN:   sqlite3.connect(sys.argv[1]).executescript("UPDATE itineraries SET json = substr(json, 9)")' %t.damaged.db
// RUN: %exits 2 acc-advise %t.damaged.db | FileCheck %s --check-prefix DAMAGED
// DAMAGED: damaged.db is damaged
#include <stdio.h>
#include <stdlib.h>

enum { N = 61 };

int main(int argc, char **argv) {
  static double first[N][N], second[N][N], sums[N];
  static int partner[N];
  double (*a)[N] = first, (*b)[N] = second;
  for (int i = 0; i < N; i++)
    partner[i] = (i + i % 7) % N;
#pragma acc data copy(a[0:N][0:N], b[0:N][0:N], sums) copyin(partner)
  for (int step = 0; step < strtol(argv[argc - 1], NULL, 10); step++) {
    // CHECK: remark: 'a' is partitioned by 'i': a[0:N{partition}][0:N] in_pattern(a[-1,1]); between ranks: {{[1-9]}}
    // CHECK: remark: 'sums' {{.*}}its reads kept to in_pattern(sums[
#pragma acc parallel loop
    for (int i = 1 + step; i < N - 1; i++)
      for (int j = 0; j < N; j++)
        b[i][j] = a[i - 1][j] + a[i + 1][j] + sums[partner[i]];
    double (*old)[N] = a;
    a = b;
    b = old;
    if (step % 4 == 3) {
#pragma acc parallel loop
      for (int j = 0; j < N; j++) {
        double sum = 1;
#pragma acc loop seq
        for (int i = 0; i < N; i++)
          sum = sum / 2 + a[i][j];
        sums[j] = sum;
      }
    }
    for (int j = 0; j < N; j++)
      a[2 * step][j] = step;
#pragma acc update device(a[2 * step:1][0:N])
  }
  printf("%g\n", sums[3] + first[30][30] + second[30][30]);
}
// CHECK: Predicted between 5 ranks: {{[1-9]}}
