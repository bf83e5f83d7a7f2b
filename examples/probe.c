/* A plate heats up while the host watches one row of it. The directives are right but wasteful, as
 * first drafts are: scripts/demo has acc-advise tighten them. */
#include <stdio.h>
#include <stdlib.h>

enum { STEPS = 40 };

int main(int argc, char **argv) {
  long n = argc > 1 ? strtol(argv[1], NULL, 10) : 0;
  if (n < 4 || n > 10000) {
    fputs("usage: probe SIDE, from 4 to 10000\n", stderr);
    exit(EXIT_FAILURE);
  }
  double (*heat)[n] = calloc(n, sizeof *heat), (*flow)[n] = calloc(n, sizeof *flow);
  if (!heat || !flow) {
    perror("probe");
    exit(EXIT_FAILURE);
  }
  for (int j = 0; j < n; j++)
    heat[0][j] = 100;

  double watched = 0;
#pragma acc data copy(heat[0:n][0:n]) copy(flow[0:n][0:n])
  for (int step = 0; step < STEPS; step++) {
#pragma acc parallel loop
    for (int i = 1; i < n - 1; i++)
      for (int j = 1; j < n - 1; j++)
        flow[i][j] = heat[i - 1][j] + heat[i + 1][j] + heat[i][j - 1] + heat[i][j + 1];
#pragma acc parallel loop
    for (int i = 1; i < n - 1; i++)
      for (int j = 1; j < n - 1; j++)
        heat[i][j] = flow[i][j] / 4;
#pragma acc update self(heat[0:n][0:n])
    for (int j = 0; j < n; j++)
      watched += heat[2][j];
  }

  printf("mean temperature of row 2: %.6f\n", watched / STEPS / n);
  free(heat);
  free(flow);
}
