/* Many small launches, each with a reduction that the host waits for: the cost of a round trip to
 * every rank's device. */
#include "bench.h"

static double increment_and_sum(int n, double *values) {
  double sum = 0;
#pragma acc parallel loop present(values[0:n]) reduction(+:sum)
  for (int i = 0; i < n; i++) {
    values[i] += 1;
    sum += values[i];
  }
  return sum;
}

int main(int argc, char **argv) {
  struct problem problem = read_problem(argc, argv, (struct problem){"launches", 1024, 1000});
  int n = problem.size;
  double *values = allocate(1, n), seconds;
  long wrong = 0;

#pragma acc data copyin(values[0:n])
  {
    wrong += increment_and_sum(n, values) != n;
    double start = now();
    for (int step = 0; step < problem.steps; step++)
      wrong += increment_and_sum(n, values) != (step + 2.0) * n;
    seconds = now() - start;
  }

  free(values);
  return report(problem, wrong, seconds, 1, "launches/s");
}
