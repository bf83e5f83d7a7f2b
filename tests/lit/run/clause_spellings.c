// The three spellings of each clause move the same bytes, and none draws a warning.
// RUN: %same %s %t --ranks 1,3 -- -Werror
// STATS: bytes.to_device == 1440
// STATS: bytes.from_device == 1440
#include <stdio.h>

enum { N = 60 };

static void combine(const int *in, int *both, int *out, int *scratch) {
#pragma acc parallel loop present(in[0:N], both[0:N], out[0:N], scratch[0:N])
  for (int i = 0; i < N; i++) {
    scratch[i] = in[i] + both[i];
    both[i] = 2 * scratch[i];
    out[i] = scratch[i] - 1;
  }
}

static void print(const int *both, const int *out) {
  for (int i = 0; i < N; i++)
    printf("%d %d\n", both[i], out[i]);
}

int main(void) {
  int in[N], both[N], out[N], scratch[N];
  for (int i = 0; i < N; i++)
    in[i] = i, both[i] = i % 5;

#pragma acc data copyin(in[0:N]) copy(both[0:N]) copyout(out[0:N]) create(scratch[0:N])
  combine(in, both, out, scratch);
  print(both, out);

#pragma acc data pcopyin(in[:N]) pcopy(both[:N]) pcopyout(out[:N]) pcreate(scratch[:N])
  combine(in, both, out, scratch);
  print(both, out);

#pragma acc data present_or_copyin(in) present_or_copy(both) present_or_copyout(out) present_or_create(scratch)
  combine(in, both, out, scratch);
  print(both, out);
}
