// Sweeps along rows and along columns take turns. Each change moves the three quarters of the array
// that are elsewhere: 3 changes of 262,144 bytes, less twice 768 for the first row or column, which
// the sweep before did not write. If memory is scarce, a rank keeps on its device only the rows or
// the columns that it is working on.
// RUN: %same %s %t --ranks 1,4 --no-oclgrind > %t.expected
// STATS-4: bytes.between_ranks == 588288
// RUN: env ACCCLUSTER_DEVICE_MEMORY=72K %mpiexec -n 4 %t | diff - %t.expected
#include <stdio.h>

enum { N = 256 };
static int a[N][N];

int main(void) {
  for (int i = 0; i < N; i++)
    for (int j = 0; j < N; j++)
      a[i][j] = i * 31 + j * j;
#pragma acc data copy(a[0:N])
  for (int t = 0; t < 2; t++) {
#pragma acc parallel loop
    for (int i = 0; i < N; i++)
#pragma acc loop seq
      for (int j = 1; j < N; j++)
        a[i][j] = (a[i][j] + 3 * a[i][j - 1]) % 1009;
#pragma acc parallel loop
    for (int j = 0; j < N; j++)
#pragma acc loop seq
      for (int i = 1; i < N; i++)
        a[i][j] = (a[i][j] + 5 * a[i - 1][j]) % 1009;
  }
  for (int i = 0; i < N; i++)
    printf("%d %d\n", a[i][i], a[i][N - 1 - i]);
}
