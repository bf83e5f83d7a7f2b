// Loops and clauses as programs for other compilers write them.
// RUN: %same %s %t --ranks 1,3 --args 3
#include <stdio.h>
#include <stdlib.h>

enum { N = 16 };
#define EACH_ROW _Pragma("acc loop independent") for (int i = 0; i < N; i++)

int main(int argc, char **argv) {
  int size = argc > 1 ? (int)strtol(argv[1], NULL, 10) : 2, a[N][N] = {{0}}, difference = 0, row;
  register int r;

#pragma acc kernels loop independent gang(65535), vector(16), copy(a)
  for (r = 0; r < N / 2.5; r++)
#pragma acc loop gang(4) vector(16)
    for (unsigned char c = N; c != 0; c--)
      a[r][c - 1] += r + c;

#pragma acc parallel num_gangs[0](size) num_workers[1](8)
#pragma acc loop gang[1] tile(size, size) reduction(-:difference)
  for (int i = 0; N > i; i = size + i)
    for (long j = N - 1; j >= 0; j -= size) {
#pragma acc cache(a[0:N])
      difference -= a[i][j]++;
    }

#pragma acc parallel loop collapse(force:2) device_type(nvidia) vector_length(64) device_type(host) seq
  for (int i = 0; i < N; i++) {
    row = a[i][0];
    for (int j = 1; j < N; j++)
      a[i][j] += row;
  }

#pragma acc parallel loop
  for (int *at = a[2]; at < a[2] + N; at += 2)
    *at *= 3;

#pragma acc parallel loop gang num_gangs(1)
  for (int i = 1; i < N; i++)
    a[i][size] += a[i - 1][size];

#pragma acc kernels
  EACH_ROW {
    int (*view)[size] = (int (*)[size])a[i];
    view[1][0] += (int)sizeof *view;
  }

  for (int i = 0; i < N * N; i++)
    printf("%d\n", a[i / N][i % N] + difference);
}
