// With no hint, a read through a table needs the whole array on every rank.
// RUN: %same %s %t
// STATS-3: kernels[0].split_launches == 1
// STATS-3: ranks[*].peak_bytes >= 3600
#include <stdio.h>

enum { N = 900 };

int main(void) {
  int in[N], from[N], out[N];
  for (int i = 0; i < N; i++)
    in[i] = i * i, from[i] = i * 617 % N;

#pragma acc parallel loop copyin(in[0:N], from[0:N]) copyout(out[0:N])
  for (int i = 0; i < N; i++)
    out[i] = in[from[i]];

  for (int i = 0; i < N; i++)
    printf("%d\n", out[i]);
}
