// Indices declared before a region are private in it with no clause, a sequential loop's too.
// RUN: %same %s %t
// STATS-3: kernels[0].iterations == [7, 7, 7]
#include <stdio.h>

enum { N = 21 };

int main(void) {
  int a[N][N], square[N][N], i, j, k;
  for (i = 0; i < N; i++)
    for (j = 0; j < N; j++)
      a[i][j] = (3 * i + j) % 11;

#pragma acc parallel loop copyin(a[0:N][0:N]) copyout(square[0:N][0:N])
  for (i = 0; i < N; i++)
#pragma acc loop
    for (j = 0; j < N; j++) {
      square[i][j] = 0;
      for (k = 0; k < N; k++)
        square[i][j] += a[i][k] * a[k][j];
    }

  for (i = 0; i < N; i++)
    for (j = 0; j < N; j++)
      printf("%d\n", square[i][j]);
}
