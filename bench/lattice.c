/* A lattice-Boltzmann step, D2Q9 with one relaxation time, on a periodic square. The flow repeats
 * every PERIOD cells each way, so the host runs one period and knows every value. */
#include "bench.h"

/* One for each way round that the two arrays can be. */
enum { WARM_UP_STEPS = 2 };
enum { DIRECTIONS = 9, PERIOD = 8 };
#define RELAXATION 1.9

#pragma acc routine seq
static inline int east(int q) { return q % 3 - 1; }
#pragma acc routine seq
static inline int north(int q) { return q / 3 - 1; }
#pragma acc routine seq
static inline int wrapped(int i, int n) { return i < 0 ? n - 1 : i == n ? 0 : i; }

#pragma acc routine seq
static inline double equilibrium(int q, double density, double u, double v) {
  double weight = (east(q) ? 1 : 4) * (north(q) ? 1 : 4) / 36.0, along = east(q) * u + north(q) * v;
  return weight * density * (1 + 3 * along + 4.5 * along * along - 1.5 * (u * u + v * v));
}

#pragma acc routine seq
static inline void update(int n, double in[DIRECTIONS][n][n], double out[DIRECTIONS][n][n], int y,
                          int x) {
  double f[DIRECTIONS], density = 0, u = 0, v = 0;
  for (int q = 0; q < DIRECTIONS; q++) {
    f[q] = in[q][wrapped(y - north(q), n)][wrapped(x - east(q), n)];
    density += f[q];
    u += east(q) * f[q];
    v += north(q) * f[q];
  }
  for (int q = 0; q < DIRECTIONS; q++)
    out[q][y][x] = f[q] + RELAXATION * (equilibrium(q, density, u / density, v / density) - f[q]);
}

static void step_on_device(int n, double in[DIRECTIONS][n][n], double out[DIRECTIONS][n][n]) {
#pragma acc parallel loop collapse(2) present(in[0:DIRECTIONS][0:n][0:n], out[0:DIRECTIONS][0:n][0:n])
  for (int y = 0; y < n; y++)
    for (int x = 0; x < n; x++)
      update(n, in, out, y, x);
}

static void start_period(double cells[DIRECTIONS][PERIOD][PERIOD]) {
  for (int q = 0; q < DIRECTIONS; q++)
    for (int y = 0; y < PERIOD; y++)
      for (int x = 0; x < PERIOD; x++)
        cells[q][y][x] = equilibrium(q, 1 + (x + y * y) % 3 / 100.0, y % 5 / 100.0, x % 3 / 100.0);
}

static long count_wrong(int n, double cells[DIRECTIONS][n][n], int steps) {
  double periods[2][DIRECTIONS][PERIOD][PERIOD];
  start_period(periods[0]);
  for (int step = 0; step < steps; step++)
    for (int cell = 0; cell < PERIOD * PERIOD; cell++)
      update(PERIOD, periods[step % 2], periods[1 - step % 2], cell / PERIOD, cell % PERIOD);
  long wrong = 0;
  for (int q = 0; q < DIRECTIONS; q++)
    for (int y = 0; y < n; y++)
      for (int x = 0; x < n; x++)
        wrong += is_wrong(cells[q][y][x], periods[steps % 2][q][y % PERIOD][x % PERIOD]);
  return wrong;
}

int main(int argc, char **argv) {
  struct problem problem = read_problem(argc, argv, (struct problem){"lattice", 4096, 100});
  int n = problem.size -= problem.size % PERIOD, steps = WARM_UP_STEPS + problem.steps;
  double (*in)[n][n] = allocate((size_t)DIRECTIONS * n, n),
         (*out)[n][n] = allocate((size_t)DIRECTIONS * n, n);
  double period[DIRECTIONS][PERIOD][PERIOD], start = 0, seconds;
  start_period(period);
  for (int q = 0; q < DIRECTIONS; q++)
    for (int y = 0; y < n; y++)
      for (int x = 0; x < n; x++)
        in[q][y][x] = period[q][y % PERIOD][x % PERIOD];

#pragma acc data copy(in[0:DIRECTIONS][0:n][0:n], out[0:DIRECTIONS][0:n][0:n])
  {
    for (int step = 0; step < steps; step++) {
      if (step == WARM_UP_STEPS) {
        wait_for_devices();
        start = now();
      }
      step_on_device(n, in, out);
      double (*previous)[n][n] = in;
      in = out;
      out = previous;
    }
    wait_for_devices();
    seconds = now() - start;
  }

  long wrong = count_wrong(n, in, steps);
  free(in);
  free(out);
  return report(problem, wrong, seconds, 2e-9 * DIRECTIONS * sizeof(double) * n * n, "GB/s");
}
