// A subarray need not start at 0, and the elements around it stay as they were.
// RUN: %same %s %t
// STATS: bytes.to_device == 120
// STATS: bytes.from_device == 120
#include <stdio.h>

enum { N = 100 };

int main(void) {
  int in[N], out[N];
  for (int i = 0; i < N; i++)
    in[i] = i * i, out[i] = -1;

#pragma acc parallel loop copyin(in[50:30]) copyout(out[10:30])
  for (int i = 10; i < 40; i++)
    out[i] = in[i + 40];

  for (int i = 0; i < N; i++)
    printf("%d\n", out[i]);
}
