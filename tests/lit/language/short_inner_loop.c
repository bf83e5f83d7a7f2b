// A dependent loop is not cut into a launch for each step because of a short loop in it.
// RUN: %same %s %t --ranks 1,2
// STATS: kernels[0].launches == 1
#include <stdio.h>

enum { N = 500 };

int main(void) {
  static int a[N];
#pragma acc kernels copy(a)
  for (int i = 1; i < N; i++) {
    int w[4];
    for (int k = 0; k < 4; k++)
      w[k] = a[i - 1] + k;
    a[i] = w[i % 4] % 100;
  }
  // A bound may be any constant.
#pragma acc kernels copy(a)
  {
    for (unsigned long i = 0; i < -1UL; i++)
      if (a[i]++ > 50)
        break;
  }
  printf("%d %d\n", a[N / 2], a[N - 1]);
}
