// {partition} is advised where it lets a loop be split, and taken away where it is false.
// RUN: rm -rf %t && mkdir %t && cd %t && cp %s partition.c
// RUN: acc-cc -O1 --instrument partition.c -o recorder && ./recorder
// RUN: acc-advise --ranks 3 run.db | FileCheck %s
// RUN: acc-advise --ranks 3 --format json run.db > report.json && acc-advise --ranks 3 --fix run.db
// RUN: grep '^#pragma acc data' partition.c | FileCheck %s --check-prefix FIXED
// RUN: acc-cc -O1 partition.c -o fixed && clang -w partition.c -o serial
// RUN: env ACCCLUSTER_SPLIT=always ACCCLUSTER_STATS=stats.json %mpiexec -n 3 ./fixed > fixed.out
// RUN: ./serial | diff - fixed.out && python3 %S/Inputs/forecast.py report.json bytes_after stats.json
// RUN: %stats stats.json 'kernels[0].split_launches == 1'
#include <stdio.h>

enum { N = 256, M = 16 };
int counts[N * M], shuffled[N], key[N];

int main(void) {
  for (int i = 0; i < N; i++)
    key[i] = i * 37 % N;
  // CHECK: partition.c:[[#@LINE+3]]:{{[0-9]+}}: error: {partition} says that each iteration writes only its own part of 'shuffled'
  // CHECK: partition.c:[[#@LINE+2]]:{{[0-9]+}}: warning: each iteration writes only its own part of 'counts'
  // FIXED: copy(counts[0:N * M{partition}], shuffled[0:N])
#pragma acc data copy(counts[0:N * M], shuffled[0:N{partition}]) copyin(key[0:N])
  {
#pragma acc parallel loop
    for (int i = 0; i < N; i++)
      counts[i * M + ((key[i] / M) ^ 3)] += i;
#pragma acc parallel loop
    for (int i = 0; i < N; i++)
      shuffled[key[i] ^ 1] = i;
  }
  long sum = 0;
  for (int i = 0; i < N * M; i++)
    sum += (long)(counts[i] + shuffled[i % N]) * i;
  printf("%ld\n", sum);
}
