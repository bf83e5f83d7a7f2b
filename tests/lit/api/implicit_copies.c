// A pointer with no clause has just the range that the loop surely touches copied.
// RUN: %same %s %t
// STATS: bytes.to_device == 1376
// STATS: bytes.from_device == 736
#include <stdio.h>
#include <stdlib.h>

static void add_neighbours(double *to, const double *from, int n) {
#pragma acc parallel loop
  for (int i = 1; i < n; i++)
    to[i] = from[i - 1] + from[i + 1];
}

int main(void) {
  double *a = calloc(100, sizeof *a), *b = calloc(100, sizeof *b);
  for (int i = 0; i < 100; i++)
    a[i] = i;
  add_neighbours(b, a, 79);
  double *odd = a + 1;
  // The two ranges overlap, so they share one copy of 14 elements.
#pragma acc parallel loop
  for (int i = 0; i < 7; i++)
    a[2 * i] += odd[2 * i];
  for (int i = 0; i < 100; i++)
    printf("%.1f %.1f\n", a[i], b[i]);
  free(a);
  free(b);
}
