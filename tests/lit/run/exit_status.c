// The job's status is the program's, and main runs once however many ranks there are.
// RUN: acc-cc -O2 %s -o %t
// DEFINE: %{ranks} = env ACCCLUSTER_SPLIT=always %mpiexec -n 3
// DEFINE: %{check} = FileCheck --implicit-check-not={{.}} %s
// RUN: %exits 5 %t return | %{check}
// RUN: %exits 5 %{ranks} %t return | %{check}
// RUN: %exits 42 %t exit | %{check}
// RUN: %exits 42 %{ranks} %t exit | %{check}
// RUN: %exits 3 %t | %{check}
// RUN: %exits 3 %{ranks} %t | %{check}
// CHECK: main started
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(int argc, char **argv) {
  puts("main started");
  if (argc < 2)
    return 3;

  int values[99];
#pragma acc data copyout(values[0:99])
  {
#pragma acc parallel loop
    for (int i = 0; i < 99; i++)
      values[i] = i;
    // The launch may still be in flight.
    if (!strcmp(argv[1], "exit"))
      exit(42);
  }
  return values[98] - 93;
}
