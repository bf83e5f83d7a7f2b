// Neighbours that come from a constant table, or are clamped in floating point, cost their halos
// alone.
// Clang 22 gets the serial build wrong at -O2.
// RUN: %same %s %t --ranks 3 -- -O1
// STATS-3: kernels[*].split_launches == 2
// Dealing 'f' out by rows moves about 20,000 bytes. Fetching all of 'u' would add 12,288.
// STATS-3: bytes.between_ranks <= 26000
#include <math.h>
#include <stdio.h>

enum { Q = 5, ROWS = 48, COLUMNS = 16, PLANE = ROWS * COLUMNS };

static const int across[Q] = {0, 1, 0, -1, 0}, down[Q] = {0, 0, 1, 0, -1};

static void push(const double *from, double *to) {
#pragma acc parallel loop collapse(2)
  for (int y = 0; y < ROWS; y++)
    for (int x = 0; x < COLUMNS; x++) {
      double own[Q], sum = 0;
      for (int q = 0; q < Q; q++)
        sum += own[q] = from[q * PLANE + y * COLUMNS + x];
      for (int q = 0; q < Q; q++) {
        int row = (y + down[q] + ROWS) % ROWS, column = (x + across[q] + COLUMNS) % COLUMNS;
        to[q * PLANE + row * COLUMNS + column] = own[q] / 2 + sum / 8;
      }
    }
}

static void smooth(const double *from, double *to) {
#pragma acc parallel loop
  for (int i = 0; i < PLANE; i++) {
    int before = fmax(i - 1, 0), after = fminf(i + 1, PLANE - 1);
    to[i] = from[before] + from[after];
  }
}

int main(void) {
  static double f[Q * PLANE], g[Q * PLANE], u[PLANE], v[PLANE];
  for (int i = 0; i < Q * PLANE; i++)
    f[i] = u[i % PLANE] = i % 37;
#pragma acc data copy(f, u) create(g, v)
  {
    push(f, g);
    push(g, f);
    smooth(u, v);
    smooth(v, u);
  }
  for (int i = 0; i < Q * PLANE; i++)
    printf("%f %f\n", f[i], u[i % PLANE]);
}
