// A row may be chosen by any arithmetic on scalars.
// RUN: %same %s %t --ranks 2 --no-oclgrind
#include <stdio.h>

enum { N = 40 };
static int first[N], second[N], third[N], fourth[N];

int main(void) {
  int *levels[] = {first, second, third, fourth};
#pragma acc data copy(levels[0:4][0:N])
  for (int step = 0; step < 4; step++) {
    int now = step & 1;
#pragma acc parallel loop
    for (int i = 0; i < N; i++)
      levels[now ^ 1][i] = levels[now][N - 1 - i] + i + step;
#pragma acc parallel loop
    for (int i = 0; i < N; i++)
      levels[now | 2][i] +=
          levels[(step & 2) / 2][i] + levels[(int)(step * 0.4)][i] + levels[(1 << now) - 1][i];
  }
  for (int i = 0; i < N; i++)
    printf("%d %d %d %d\n", first[i], second[i], third[i], fourth[i]);
}
