// a[i*n+j] with a run-time n splits by rows. A halo is a row of 240 bytes, and there are four.
// RUN: %same %s %t --args 60
// STATS-3: kernels[0].split_launches == 1
// STATS-3: bytes.between_ranks <= 960
// STATS-3: ranks[*].peak_bytes <= 11500
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
  int n = argc > 1 ? (int)strtol(argv[1], NULL, 10) : 3;
  int *in = calloc(n * n, sizeof *in), *out = calloc(n * n, sizeof *out);
  for (int i = 0; i < n * n; i++)
    in[i] = i * 13 % 89;

#pragma acc parallel loop copyin(in[0:n*n]) copy(out[0:n*n])
  for (int i = 1; i < n - 1; i++)
#pragma acc loop
    for (int j = 1; j < n - 1; j++)
      out[i * n + j] =
          in[(i - 1) * n + j] + 2 * in[(i + 1) * n + j] + 3 * in[i * n + j - 1] - in[i * n + j + 1];

  for (int i = 0; i < n * n; i++)
    printf("%d\n", out[i]);
  free(in);
  free(out);
}
