// At -O0 a kernel is still analysed, through the function that it calls, and split.
// RUN: %same %s %t --ranks 1,3 -- -O0 -g
// STATS-3: kernels[0].split_launches == 1
// STATS-3: bytes.between_ranks <= 32
#include <math.h>
#include <stdio.h>

enum { N = 300 };

static double slope(const double *values, int i) { return fabs(values[i + 1] - values[i - 1]); }

int main(void) {
  double in[N], out[N];
  for (int i = 0; i < N; i++)
    in[i] = i * i % 31;

#pragma acc parallel loop copyin(in[0:N]) copyout(out[1:N-2])
  for (int i = 1; i < N - 1; i++)
    out[i] = sqrt(slope(in, i));

  for (int i = 1; i < N - 1; i++)
    printf("%.10e\n", out[i]);
}
