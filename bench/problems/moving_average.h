/* The moving average's input and its check. */
#ifndef PROBLEMS_MOVING_AVERAGE_H
#define PROBLEMS_MOVING_AVERAGE_H

#include "../bench.h"

static inline struct problem read_moving_average(int argc, char **argv) {
  return read_problem(argc, argv, (struct problem){"moving_average", 1 << 27, 5});
}

/* It comes after the warm-up, so that the check is of the timed steps. */
static inline void fill_input(int n, double *in) {
  for (int i = 0; i < n; i++)
    in[i] = i % 101 / 101.0;
}

static inline int report_moving_average(struct problem problem, const double *in, const double *out,
                                        double seconds) {
  int n = problem.size;
  long wrong = is_wrong(out[0], 0) + is_wrong(out[n - 1], 0);
  for (int i = 1; i < n - 1; i++)
    wrong += is_wrong(out[i], (in[i - 1] + in[i] + in[i + 1]) / 3);
  return report(problem, wrong, seconds, 2e-9 * sizeof(double) * n, "GB/s");
}

#endif
