// A parallel region with a time loop, plain statements and several nests.
// RUN: %same %s %t --ranks 1,3
// RUN: %same %s %t --ranks 2 -- -O0 -g
#include <stdio.h>

enum { N = 50 };

static double halve(double x) { return x / 2; }

int main(void) {
  double u[N], v[N], history[8] = {0};
  int limit[1] = {N - 1}, steps = 0;
  for (int i = 0; i < N; i++)
    u[i] = v[i] = i * i % 11;

#pragma acc parallel copy(u, steps) copyin(limit)
  {
    double *from = u, *to = v, weights[2];
    weights[0] = 0.25, weights[1] = 0.5;
    for (int t = 0; t < 8; t++) {
      const double edge = halve(from[1]);
      double change = 0;
      to[0] = edge;
#pragma acc loop reduction(+:change)
      for (int i = 1; i < limit[0]; i++) {
        to[i] = weights[0] * (from[i - 1] + from[i + 1]) + weights[1] * from[i];
        change += (to[i] - from[i]) * (to[i] - from[i]);
      }
      history[t] = change;
      steps++;
      double *swap = from;
      from = to;
      to = swap;
      if (t % 2 == 0)
        continue;
      if (history[t] < 2)
        break;
    }
  }

  printf("%d\n", steps);
  for (int i = 0; i < N; i++)
    printf("%.9f %.9f %.9f\n", u[i], v[i], history[i % 8]);
}
