// Both spellings of the hint deal an array out: no rank holds much more than its third.
// RUN: %same %s %t
// STATS: bytes.to_device == 12000
// STATS: bytes.between_ranks == 0
// STATS-1: ranks[0].peak_bytes >= 24000
// STATS-3: ranks[*].peak_bytes <= 8800
#include <stdio.h>

enum { N = 3000 };

int main(void) {
  int in[N], out[N];
  for (int i = 0; i < N; i++)
    in[i] = i % 97;

#pragma acc parallel loop copyin(in[0:N{partition}]) copyout(out[0:N:partition])
  for (int i = 0; i < N; i++)
    out[i] = in[i] * i;

  for (int i = 0; i < N; i++)
    printf("%d\n", out[i]);
}
