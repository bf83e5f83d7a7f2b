/* Heat spreading into a plate from its top edge: plain OpenACC, with nothing about ranks in it.
 * On several ranks each holds a band of rows, and only the rows between bands travel. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { SIZE = 1024, STEPS = 200, REPORT_EVERY = 50 };

int main(void) {
  double (*now)[SIZE] = calloc(SIZE, sizeof *now), (*next)[SIZE] = calloc(SIZE, sizeof *next);
  if (!now || !next) {
    perror("heat");
    exit(EXIT_FAILURE);
  }
  for (int j = 0; j < SIZE; j++)
    now[0][j] = next[0][j] = 100;

#pragma acc data copy(now[0:SIZE][0:SIZE], next[0:SIZE][0:SIZE])
  for (int step = 1; step <= STEPS; step++) {
    double change = 0;
#pragma acc parallel loop collapse(2) reduction(max:change)
    for (int i = 1; i < SIZE - 1; i++)
      for (int j = 1; j < SIZE - 1; j++) {
        next[i][j] = (now[i - 1][j] + now[i + 1][j] + now[i][j - 1] + now[i][j + 1]) / 4;
        change = fmax(change, fabs(next[i][j] - now[i][j]));
      }
    double (*previous)[SIZE] = now;
    now = next;
    next = previous;
    if (step % REPORT_EVERY == 0)
      printf("step %3d: largest change %.6f\n", step, change);
  }

  printf("temperature 10 rows below the edge: %.6f\n", now[10][SIZE / 2]);
  free(now);
  free(next);
}
