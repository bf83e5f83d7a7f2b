// Writes that are disjoint only once their subscripts are taken case by case.
// RUN: %same %s %t --ranks 1,3 --args 13
// STATS-3: kernels[*].split_launches == 1
#include <stdio.h>
#include <stdlib.h>

enum { TILE = 4, MOST = 1024 };

int main(int argc, char **argv) {
  int n = argc > 1 ? (int)strtol(argv[1], NULL, 10) : 10, m = n + 4, pitch = m + 3;
  static int a[MOST], b[MOST];
#pragma acc data copy(a, b)
  {
#pragma acc parallel loop
    for (int t = 0; t < n * m; t++)
      a[t / m * pitch + t % m] = t;
#pragma acc parallel loop
    for (int t = 0; t < n * m; t++)
      b[t % m * n + t / m] = a[t / m * pitch + t % m];
#pragma acc parallel loop
    for (int t = 0; t < n * m * 3; t++) {
      int z = t / (m * 3), y = t / 3 % m, x = t % 3;
      a[(z * m + y) * 4 + x] += x + y + z;
    }
#pragma acc parallel loop
    for (int i = 0; i < n * m; i++)
      b[(i + 5) % (n * m)] += i;
#pragma acc parallel loop
    for (int i = 0; i < n; i++)
      for (int j = i; j < n; j++)
        a[i * n + j] += j;
#pragma acc parallel loop
    for (int i = 0; i < n; i++)
      for (int j = 0; j <= i; j++)
        b[i * n + j] += j;
#pragma acc parallel loop
    for (int i = 0; i < n; i++)
      for (int j = 0; j < 32; j++)
        if (j < m)
          a[i * m + j] += 2;
#pragma acc parallel loop
    for (int start = 0; start < n * m; start += TILE)
      for (int i = start; i < (start + TILE < n * m ? start + TILE : n * m); i++)
        b[i] += start;
#pragma acc parallel loop
    for (int i = 0; i < n * m; i++)
      if (i % 2 == 0)
        a[i / 2] += b[i];
#pragma acc parallel loop
    for (int i = 0; i < n; i++)
      for (int j = 0; j <= i; j++)
        b[i * (i + 1) / 2 + j] += i;
#pragma acc parallel loop
    for (unsigned t = 0; t < 256; t++)
      a[(t >> 4) * 20 + (t & 15)] += 3;
  }
  for (int k = 0; k < MOST; k++)
    printf("%d %d\n", a[k], b[k]);
}
