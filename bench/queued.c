/* Many launches that do next to nothing, with one wait at the end: the cost of queueing a launch.
 */
#include "bench.h"

static void increment(int n, double *values) {
#pragma acc parallel loop present(values[0:n]) async
  for (int i = 0; i < n; i++)
    values[i] += 1;
}

int main(int argc, char **argv) {
  struct problem problem = read_problem(argc, argv, (struct problem){"queued", 8, 50000});
  int n = problem.size;
  double *values = allocate(1, n), start, seconds;

#pragma acc data copy(values[0:n])
  {
    increment(n, values);
    wait_for_devices();
    start = now();
    for (int step = 0; step < problem.steps; step++)
      increment(n, values);
    wait_for_devices();
    seconds = now() - start;
  }

  long wrong = 0;
  for (int i = 0; i < n; i++)
    wrong += values[i] != problem.steps + 1;
  free(values);
  return report(problem, wrong, seconds, 1, "launches/s");
}
