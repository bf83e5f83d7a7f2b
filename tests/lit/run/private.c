// Each iteration has its own copy of a private scalar and of a private array.
// RUN: %same %s %t
// STATS: bytes.to_device == 0
// STATS: bytes.from_device == 1200
// STATS-3: kernels[0].iterations == [100, 100, 100]
#include <stdio.h>

enum { N = 300 };

int main(void) {
  int out[N], digits[4], rest;
#pragma acc parallel loop private(digits, rest) copyout(out[0:N])
  for (int i = 0; i < N; i++) {
    rest = i * 31;
    for (int k = 0; k < 4; k++) {
      digits[k] = rest % 10;
      rest /= 10;
    }
    out[i] = 10 * digits[i % 4] + digits[(i + 1) % 4];
  }

  for (int i = 0; i < N; i++)
    printf("%d\n", out[i]);
}
