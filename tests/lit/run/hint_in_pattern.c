// The reads go through a table, so only the hint, as a range or a list, keeps the halo small.
// RUN: %same %s %t
// STATS-3: kernels[*].split_launches == 1
// STATS-3: bytes.between_ranks <= 64
// STATS-3: ranks[*].peak_bytes <= 13200
#include <stdio.h>

enum { N = 3000 };

int main(int argc, char **argv) {
  (void)argv;
  int in[N], from[N], out[N], reach = argc + 1;
  for (int i = 0; i < N; i++) {
    in[i] = i * 7 % 101;
    from[i] = i < reach || i >= N - reach ? i : i + reach * (i % 3 - 1);
  }

#pragma acc parallel loop copyin(in[0:N{partition}], from[0:N{partition}]) copyout(out[0:N{partition}]) in_pattern(in[-reach:reach])
  for (int i = 0; i < N; i++)
    out[i] = in[from[i]];

#pragma acc parallel loop copyin(out[0:N{partition}], from[0:N{partition}]) copy(in[0:N{partition}]) in_pattern(out[-2,0,2])
  for (int i = 0; i < N; i++)
    in[i] += 1000 * out[from[i]];

  for (int i = 0; i < N; i++)
    printf("%d\n", in[i]);
}
