// In a kernels region, what is independent is split and the rest keeps its order.
// RUN: %same %s %t --ranks 1,3
// STATS-3: kernels[1].iterations == [10, 10, 10]
// STATS-3: kernels[3].split_launches == 1
#include <stdio.h>

enum { N = 30 };
static double a[N][N], b[N];

static void shift(int n, double *to, const double *from) {
#pragma acc kernels present(to[0:n], from[0:n])
  for (int i = 0; i < n; i++)
    to[i] = from[i] + 1;
}

int main(void) {
  int i, j, found = -1;
  double temporary, last, sum = 0, carried = 1;
#pragma acc kernels
  {
    for (i = 0; i < N; i++)
      for (j = 0; j < N; j++) {
        temporary = (i * 7 + j * j) % 13;
        a[i][j] = temporary + (i == j ? 100 : 0);
      }
    for (i = 1; i < N; i++)
      for (j = 1; j < N; j++)
        a[i][j] += a[i - 1][j - 1] / 8;
    for (i = 0; i < N; i++)
      sum += a[i][N - 1 - i];
    for (int k = 0; k < 3; k++)
      for (i = k + 1; i < N; i++) {
        a[i][k] /= a[k][k];
        for (j = k + 1; j < N; j++)
          a[i][j] -= a[i][k] * a[k][j];
      }
    for (i = 0; i < N; i++) {
      b[i] = carried;
      carried = carried / 2 + a[i][i];
      last = b[i];
      if (a[i][0] > 0.1)
        found = i;
    }
  }
  printf("%d %d %.9f %.9f %.9f\n", i, found, sum, carried, last);

#pragma acc data copy(b)
  {
    shift(N - 1, b + 1, b);
    shift(N / 2, b, b + N / 2);
  }
  for (i = 0; i < N; i++)
    printf("%.9f %.9f\n", b[i], a[i][i * 7 % N]);
}
